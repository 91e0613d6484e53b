-- Copies of what scripts hand over. They are read raw, so no script code runs.

local native = require "scripts.native"
local text = require "scripts.text"

local plain = {}

local MAX_DEPTH = 32
local MAX_VALUES = 500000

local values_left = 0

---@param value any
---@param depth integer
---@param code boolean whether functions may be in it
---@param frozen boolean
---@return any
local function copy(value, depth, code, frozen)
  local kind = type(value)
  if kind == "function" and not code then text.fail "a function is not plain data" end
  if kind ~= "table" then return value end
  if depth > MAX_DEPTH then
    text.fail("a table is nested more than %d deep, or contains itself", MAX_DEPTH)
  end
  local source, result = native.thaw(value), {}
  for _, key in ipairs(native.keys(source)) do
    values_left = values_left - 1
    if values_left < 0 then text.fail("a table holds more than %d values", MAX_VALUES) end
    result[key] = copy(rawget(source, key), depth + 1, code, frozen)
  end
  return frozen and native.freeze(result) or result
end

---@param code boolean
---@param frozen boolean
---@return fun(value: any): any
local function copier(code, frozen)
  return function(value)
    values_left = MAX_VALUES
    return copy(value, 1, code, frozen)
  end
end

---A copy that can be saved. Raises if it is not plain data.
plain.copy = copier(false, false)

---The same, read-only all the way down.
plain.frozen = copier(false, true)

---A copy that may hold functions.
plain.snapshot = copier(true, false)

---Gives `target` a copy of each entry of `defaults` that it lacks, in nested records too.
---@param target table
---@param defaults table
function plain.fill(target, defaults)
  for key, default in next, defaults do
    local value = rawget(target, key)
    if value == nil then
      rawset(target, key, plain.copy(default))
    elseif type(default) == "table" and default[1] == nil and type(value) == "table" then
      if not getmetatable(value) then plain.fill(value, default) end
    end
  end
end

return plain
