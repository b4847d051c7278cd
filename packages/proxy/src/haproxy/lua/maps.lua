-- The same maps that the config's rules read and the runtime socket edits.
local function open(name, method)
  return Map.new(assert(os.getenv("HAPROXY_MAP_" .. name)), method)
end

return {
  documents = open("DOCUMENTS", Map._str),
  endpoints = open("ENDPOINTS", Map._str),
  links = open("LINKS", Map._str),
  paths = open("PATHS", Map._beg),
  sites = open("SITES", Map._str),
  listeners = open("LISTENERS", Map._str),
}
