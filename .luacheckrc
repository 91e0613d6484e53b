std = "lua54"
max_line_length = 100
exclude_files = { "build" }

for _, pattern in ipairs { "behaviors", "profiles", "demo", "spec/packs" } do
  files[pattern] = { read_globals = { "ai" } }
end
files["spec"] = { std = "+busted" }
files["scripts/types"] = { unused_args = false, globals = { "ai" }, ignore = { "241" } }
files["scripts/types/definitions.lua"] = { max_line_length = false }
