-- The same maps that the config's rules read and the runtime socket edits.
local constants = require("constants")

local function open(name, method)
  return Map.new(constants.text("MAP_" .. name), method)
end

return {
  documents = open("DOCUMENTS", Map._str),
  endpoints = open("ENDPOINTS", Map._str),
  links = open("LINKS", Map._str),
  paths = open("PATHS", Map._beg),
  policies = open("POLICIES", Map._str),
  sites = open("SITES", Map._str),
  listeners = open("LISTENERS", Map._str),
  -- The routing rules also run in programs that have no slots.
  slots = os.getenv("HAPROXY_MAP_SLOTS") and open("SLOTS", Map._str),
}
