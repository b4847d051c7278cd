-- What program/http/lua.ts has put in the environment, so that nothing is spelt out twice.
local constants = {}

function constants.text(name)
  return os.getenv("HAPROXY_" .. name) or error("there is no constant " .. name)
end

function constants.number(name)
  return tonumber(constants.text(name))
end

function constants.flag(name)
  return constants.number(name) == 1
end

function constants.list(name)
  local items = {}
  for item in constants.text(name):gmatch("[^][,]+") do
    items[#items + 1] = item
  end
  return items
end

return constants
