-- Picks a request's endpoint, from the list that routing/endpoints.ts keeps for each backend.
local documents = require("documents")
local maps = require("maps")
local templates = require("templates")

local affinity = {}

-- At most half are ejected, so this many picks nearly always find one that is not. If none
-- does, the request goes round-robin.
local MAX_PICKS = 8

-- Each is `{ server, token, seed }`, and is also listed under its token.
local function endpoints_of(share)
  local id = share.backend and maps.endpoints:lookup(share.backend)
  local list = id and documents.get(id)
  if list and not list.by_token then
    list.by_token = {}
    for _, endpoint in ipairs(list.endpoints) do
      list.by_token[endpoint.token] = endpoint
    end
  end
  return list or { endpoints = {}, by_token = {} }
end

-- Rendezvous hashing: only the keys of an endpoint that comes or goes ever move.
local function highest_for(hash, endpoints)
  local best, best_score
  for _, endpoint in ipairs(endpoints) do
    local score = (hash ~ endpoint.seed) * 0x9e3779b97f4a7c15
    score = (score ~ score >> 32) * 0xd6e8feb86659fd93
    if not best or score > best_score then
      best, best_score = endpoint, score
    end
  end
  return best
end

-- An ejected server has a weight of 0, which `use-server` would ignore.
local function is_ejected(exchange, share, endpoint)
  local slot = maps.slots and maps.slots:lookup(share.backend)
  if not slot then
    return false
  end
  -- The fetch throws if the slot has no such server, as it may while a change is applied.
  local fetches = exchange.txn.f
  local found, weight = pcall(fetches.srv_uweight, fetches, slot .. "/" .. endpoint.server)
  return found and weight == 0
end

-- Has `pick` choose an endpoint, and again among the rest while its choice is ejected.
local function pick_admitted(exchange, share, pick)
  local endpoints = endpoints_of(share).endpoints
  for _ = 1, MAX_PICKS do
    local picked = endpoints[1] and pick(endpoints)
    if not picked or not is_ejected(exchange, share, picked) then
      return picked
    end
    local rest = {}
    for _, endpoint in ipairs(endpoints) do
      if endpoint ~= picked then
        rest[#rest + 1] = endpoint
      end
    end
    endpoints = rest
  end
end

local function at_random(endpoints)
  return endpoints[math.random(#endpoints)]
end

local function by_hash(exchange, step, _, share)
  local hash = exchange.txn.c:xxh64("key " .. templates.line(exchange, step.key))
  return share, pick_admitted(exchange, share, function(endpoints)
    return highest_for(hash, endpoints)
  end)
end

local function by_cookie(exchange, step, shares, share)
  local token = exchange.original:cookie(step.name)
  for _, earlier in ipairs(token and shares or {}) do
    local endpoint = endpoints_of(earlier).by_token[token]
    if endpoint and not is_ejected(exchange, earlier, endpoint) then
      return earlier, endpoint
    end
  end
  local endpoint = pick_admitted(exchange, share, at_random)
  exchange.affinity_token = endpoint and endpoint.token
  return share, endpoint
end

function affinity.on_request(exchange, step)
  -- The share is the one that was picked, unless a cookie names another.
  function exchange.steer(shares, picked)
    local share, endpoint = (step.key and by_hash or by_cookie)(exchange, step, shares, picked)
    if endpoint then
      exchange.txn:set_var("txn.server", endpoint.server)
    end
    return share
  end
end

function affinity.on_response(exchange, step, response)
  if exchange.affinity_token then
    local secure = (step.secure or exchange.original.scheme == "https") and "; Secure" or ""
    local cookie = step.name .. "=" .. exchange.affinity_token .. step.attributes .. secure
    response:add("set-cookie", cookie)
  end
end

return affinity
