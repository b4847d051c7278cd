-- The whole search for a request's route. The config's rules are its shortcuts.
local Cache = require("cache")
local conditions = require("conditions")
local documents = require("documents")
local maps = require("maps")

local lookup = {}

local ASK_LUA, REGEX_KEY, VERSION_KEY = "!", "~", "version"
local NOT_FOUND, MISDIRECTED = { status = 404 }, { status = 421 }

-- An edit has deleted what the search was about to read, so it starts again.
local STALE = {}
local REPEATS = 3

local function winner(route, plan_id)
  local plan = documents.get(plan_id)
  if not plan then
    return STALE
  end
  for _, id in ipairs(plan.regexes) do
    local match = documents.get(id)
    if not match then
      return STALE
    elseif not conditions.compile(match) then
      return { route = route, closed = true }
    end
  end
  return { route = route, plan = plan }
end

-- Splitting a link takes longer than all else that is done with it.
local split_links = Cache.new(2048)

local function split(link)
  return { link:match("^([^:]*):([^:]*):([^:]*):([^:]*):([^:]*)") }
end

-- Returns what the link leads to, or else nil and the next link's id.
local function try_link(exchange, link)
  local backend, route, plan_id, match_id, next_id = table.unpack(split_links:get(link, split))
  if backend ~= "" then
    return { route = route, backend = backend }
  elseif match_id == "" then
    return winner(route, plan_id)
  end
  local match = documents.get(match_id)
  if not match then
    return STALE
  elseif conditions.hold(match, exchange) then
    return winner(route, plan_id)
  end
  return nil, next_id
end

local function follow_chain(exchange, found, next_id)
  while not found and next_id ~= "" do
    local link = maps.links:lookup(next_id)
    if not link then
      return STALE
    end
    found, next_id = try_link(exchange, link)
  end
  return found
end

local function search_chain(exchange, head)
  return follow_chain(exchange, try_link(exchange, head))
end

-- The head of the chain under the longest key that `key` begins with, and that key's length.
local function longest(site, key)
  local head = maps.paths:lookup(site .. key)
  return head, head and tonumber(head:match(":(%d+)$"))
end

local function search_key(exchange, site, key)
  local head, length = longest(site, key)
  return length == #key and search_chain(exchange, head) or nil
end

-- Exact paths, then regexes, then ever shorter prefixes.
local function search_site(exchange, entry, key)
  local site = entry:match("[^!]+")
  local found = search_key(exchange, site, key)
    or site ~= entry and search_key(exchange, site, REGEX_KEY)
  local length = #key
  while not found and length > 0 do
    local head
    head, length = longest(site, key:sub(1, length - 1))
    if not head then
      return nil
    end
    found = search_chain(exchange, head)
  end
  return found
end

-- The map key of each pattern that a host fits, the most specific first.
local function host_keys(host, scope)
  local keys = { host .. "//" .. scope }
  for start in host:gmatch("%.()") do
    if #keys == 1 then
      keys[2] = host:sub(start) .. "/*/" .. scope
    end
    keys[#keys + 1] = host:sub(start) .. "/**/" .. scope
  end
  keys[#keys + 1] = "/**/" .. scope
  return keys
end

local function realm_of(host, port)
  for _, key in ipairs(host_keys(host, port)) do
    local realm = maps.listeners:lookup(key)
    if realm then
      return realm
    end
  end
end

local function search(exchange)
  local txn = exchange.txn
  local host, key, table_id = txn:get_var("txn.host"), txn:get_var("txn.key"),
    txn:get_var("txn.table")
  if not table_id then
    local realm = realm_of(host, exchange.port)
    if not realm then
      return NOT_FOUND
    end
    local sni = exchange.scheme == "https" and exchange:tls("sni"):lower()
    if sni and realm_of(sni, exchange.port) ~= realm then
      return MISDIRECTED
    end
    table_id = realm:match("[^/]+")
  end
  for _, site_key in ipairs(host_keys(host, table_id)) do
    local entry = maps.sites:lookup(site_key)
    local found = entry and search_site(exchange, entry, key)
    if found then
      return found
    end
  end
  return NOT_FOUND
end

-- Returns a status, or a route with its backend, its plan, or `closed`.
function lookup.find(exchange)
  local link = exchange.txn:get_var("txn.link")
  local found, next_id = nil, ""
  if link ~= ASK_LUA then
    found, next_id = try_link(exchange, link)
    if found and found ~= STALE then
      return found
    end
  end
  -- A long search pauses, and a route may meanwhile move to where the search has been.
  local version = maps.links:lookup(VERSION_KEY)
  found = follow_chain(exchange, found, next_id) or search(exchange)
  for _ = 1, REPEATS do
    local current = maps.links:lookup(VERSION_KEY)
    if found ~= STALE and current == version then
      break
    end
    version, found = current, search(exchange)
  end
  return assert(found ~= STALE and found, "the maps refer to an entry that they do not hold")
end

return lookup
