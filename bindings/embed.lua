-- Prints the C source that compiles the given runtime modules into the library.

print '#include "bindings/natives.h"'
for index, path in ipairs(arg) do
  local file = assert(io.open(path, "rb"))
  local bytes = file:read("a"):gsub(".", function(character)
    return character:byte() .. (character == "\n" and ",\n" or ",")
  end)
  file:close()
  print(("static const unsigned char script_%d[] = {%s};"):format(index, bytes))
end
print "const pk_script pk_scripts[] = {"
for index, path in ipairs(arg) do
  local name = path:gsub("%.lua$", ""):gsub("/", ".")
  print(('{"%s", script_%d, sizeof script_%d},'):format(name, index, index))
end
print "{NULL, NULL, 0}};"
