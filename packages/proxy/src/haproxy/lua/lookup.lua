-- The whole search for a request's route. The native rules are its shortcuts.
--
-- For GET a.shop.test/cart, it finds the port's listener for that host, which names a table. It
-- then tries its sites `a.shop.test`, `*.shop.test`, `**.shop.test`, `**.test` and `**` in turn.
-- In each, it walks the chain of the exact path, that of the regexes, and those of ever shorter
-- prefixes, until a link's conditions hold.
local Cache = require("cache")
local conditions = require("conditions")
local constants = require("constants")
local documents = require("documents")
local maps = require("maps")
local text = require("text")

local lookup = {}

local ASK_LUA, LUA_LINK = constants.text("ASK_LUA"), constants.text("LUA_LINK")
local REGEX_KEY, VERSION_KEY = constants.text("REGEX_KEY"), constants.text("VERSION_KEY")
local LINK_FIELDS = constants.list("LINK_FIELDS")
local KEY_BYTES, END_OF_PATH = constants.number("KEY_BYTES"), constants.text("END_OF_PATH")
local FALL_THROUGH = constants.flag("FALL_THROUGH")
local NOT_FOUND, MISDIRECTED = { status = 404 }, { status = 421 }

-- An edit has deleted what the search was about to read, so it starts again.
local STALE = {}
local REPEATS = 3

local NO_POLICIES = { steps = {}, regexes = {}, documents = {} }

-- The documents with these ids, or nil if one has been deleted.
local function read_all(ids)
  local all = {}
  for index, id in ipairs(ids) do
    all[index] = documents.get(id)
    if not all[index] then
      return nil
    end
  end
  return all
end

-- The steps are read now, since an edit may delete them while one of them pauses.
local function plan_of(link)
  if link.policies == "" then
    return NO_POLICIES
  end
  local record = maps.policies:lookup(link.policies)
  local plan = record and documents.get(record:match(".*:(.*)"))
  if plan and not plan.documents then
    plan.documents = read_all(plan.steps)
  end
  return plan and plan.documents and plan
end

local function action_of(link)
  if link.action ~= "" then
    return documents.get(link.action)
  end
  local share = { backend = link.plain .. link.backends, steps = {} }
  return { type = "forward", shares = { share }, regexes = {} }
end

-- Whether PCRE2 takes all the regexes of a plan or an action. Nil if it cannot be told.
local function compiles(exchange, owner)
  if owner.compiles == nil then
    local matches = read_all(owner.regexes)
    local verdict = matches and true
    for _, match in ipairs(matches or {}) do
      verdict = conditions.compile(exchange, match) and verdict
    end
    -- Not before, since compiling may pause and let another request read it.
    owner.compiles = verdict
  end
  return owner.compiles
end

local function winner(exchange, link)
  link.decoded_action = link.decoded_action or action_of(link)
  local plan, action = plan_of(link), link.decoded_action
  if not plan or not action or compiles(exchange, plan) == nil
    or compiles(exchange, action) == nil
  then
    return STALE
  end
  local found = { route = link.route, guarded = link.guarded ~= "" and link.guarded }
  if plan.closed or not plan.compiles or not action.compiles then
    found.status = 503
  else
    found.tenant, found.plan, found.action = link.tenant, plan, action
  end
  return found
end

-- Splitting a link takes longer than all else that is done with it.
local split_links = Cache.of_config(2048)

local function split(line)
  local link, next_field = {}, (line .. ":"):gmatch("([^:]*):")
  for _, name in ipairs(LINK_FIELDS) do
    link[name] = next_field() or ""
  end
  return link
end

-- Returns what the link leads to, or else nil and the next link's id.
local function try_link(exchange, line)
  local link = split_links:get(line, split)
  if link.conditions == "" then
    return winner(exchange, link)
  end
  exchange.tried_route = link.route
  local match = documents.get(link.conditions)
  if not match then
    return STALE
  elseif conditions.hold(match, exchange) then
    return winner(exchange, link)
  end
  return nil, link.next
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

local function site_of(entry)
  return entry:match("[^" .. ASK_LUA .. "]+")
end

-- Exact paths, then regexes, then ever shorter prefixes.
local function search_site(exchange, entry, key)
  local site = site_of(entry)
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

local function search(exchange, key)
  local host, table_id = exchange.txn:get_var("txn.host"), exchange.txn:get_var("txn.table")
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
  local site_keys = host_keys(host, table_id)
  for _, site_key in ipairs(site_keys) do
    local entry = maps.sites:lookup(site_key)
    local found = entry and search_site(exchange, entry, key)
    if found then
      return found
    elseif entry and not FALL_THROUGH then
      local any_host = maps.sites:lookup(site_keys[#site_keys])
      return any_host and search_key(exchange, site_of(any_host), "") or NOT_FOUND
    end
  end
  return NOT_FOUND
end

-- A long search pauses, and a route may meanwhile move to where the search has been.
local function search_steadily(exchange, key, found, next_id)
  local version = maps.links:lookup(VERSION_KEY)
  found = follow_chain(exchange, found, next_id or "") or search(exchange, key)
  for _ = 1, REPEATS do
    local current = maps.links:lookup(VERSION_KEY)
    if found ~= STALE and current == version then
      break
    end
    version, found = current, search(exchange, key)
  end
  return assert(found ~= STALE and found, "the maps refer to an entry that they do not hold")
end

-- Returns a route with its plan and its action, or else a status and perhaps a route.
function lookup.find(exchange)
  local link = exchange.txn:get_var("txn.link")
  local found, next_id
  -- The link that native rules got to is the first that may take the request.
  if link and link ~= LUA_LINK then
    found, next_id = try_link(exchange, link)
    if found and found ~= STALE then
      return found
    end
  end
  return search_steadily(exchange, exchange.txn:get_var("txn.key"), found, next_id)
end

-- The same, as if the request had this path.
function lookup.find_path(exchange, path)
  local own = exchange.matched_path
  exchange:spend(8, 4 * #path)
  exchange.matched_path = text.comparable_path(path)
  local key = exchange.txn.c:hex(exchange.matched_path:sub(1, KEY_BYTES)) .. END_OF_PATH
  local found = search_steadily(exchange, key)
  exchange.matched_path = own
  return found
end

return lookup
