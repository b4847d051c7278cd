-- Picks a request's endpoint, from the list that routing/endpoints.ts keeps for each backend.
local documents = require("documents")
local maps = require("maps")

local endpoints = {}

-- At most half are ejected, so this many picks nearly always find one that is not. If none
-- does, the request goes round-robin.
local MAX_PICKS = 8

-- Each is `{ server, token, seed }`, with `begins` and `ends` if it has had a slow start. It is
-- also listed under its token and its server.
local function endpoints_of(backend)
  local id = backend and maps.endpoints:lookup(backend)
  local list = id and documents.get(id)
  if list and not list.by_token then
    list.by_token, list.by_server = {}, {}
    for _, endpoint in ipairs(list.endpoints) do
      if endpoint.ends then
        list.all_warm_at = math.max(list.all_warm_at or 0, endpoint.ends)
      end
      list.by_token[endpoint.token] = endpoint
      list.by_server[endpoint.server] = endpoint
    end
  end
  return list or { endpoints = {}, by_token = {}, by_server = {} }
end

-- Gives each endpoint a share of the keys in proportion to how far its slow start has come. A newer
-- endpoint's weight only gains on an older one's, so no key moves back. Equal weights keep the
-- order of the scores.
local function weighted(score, endpoint, now)
  local begins, ends = endpoint.begins, endpoint.ends
  local weight = begins and math.min(math.max(now - begins, 1) / (ends - begins), 1) or 1
  return math.log(score / 2 ^ 64 + 0.5) / weight
end

-- Rendezvous hashing: only the keys of an endpoint that comes or goes ever move. `now` is given
-- while some endpoint is warming up.
local function highest_for(hash, candidates, now)
  local best, best_score
  for _, endpoint in ipairs(candidates) do
    local score = (hash ~ endpoint.seed) * 0x9e3779b97f4a7c15
    score = (score ~ score >> 32) * 0xd6e8feb86659fd93
    if now then
      score = weighted(score, endpoint, now)
    end
    if not best or score > best_score then
      best, best_score = endpoint, score
    end
  end
  return best
end

-- An ejected server has a weight of 0, which `use-server` would ignore.
local function is_ejected(exchange, backend, endpoint)
  local slot = maps.slots and maps.slots:lookup(backend)
  if not slot then
    return false
  end
  -- The fetch throws if the slot has no such server, as it may while a change is applied.
  local fetches = exchange.txn.f
  local found, weight = pcall(fetches.srv_uweight, fetches, slot .. "/" .. endpoint.server)
  return found and weight == 0
end

-- While the choice is ejected, it chooses again among the rest.
function endpoints.by_hash(exchange, backend, key)
  local hash = exchange.txn.c:xxh64("key " .. key)
  local list = endpoints_of(backend)
  local candidates = list.endpoints
  local now = list.all_warm_at and exchange.txn.f:date(0, "ms")
  now = now and now < list.all_warm_at and now
  for _ = 1, MAX_PICKS do
    local picked = highest_for(hash, candidates, now)
    if not picked or not is_ejected(exchange, backend, picked) then
      return picked
    end
    local rest = {}
    for _, endpoint in ipairs(candidates) do
      if endpoint ~= picked then
        rest[#rest + 1] = endpoint
      end
    end
    candidates = rest
  end
end

-- Without an endpoint, the request is balanced as any other.
function endpoints.use(exchange, endpoint)
  if endpoint then
    exchange.txn:set_var("txn.server", endpoint.server)
  end
end

-- Sends the request to the endpoint that a token names, and returns its share. If it names none
-- that can be used, a session begins in the share that the weights picked, balanced as usual.
function endpoints.follow(exchange, token, shares, picked)
  local name, mark = (token or ""):match("^([^~]*)(.*)")
  for _, share in ipairs(token and shares or {}) do
    local endpoint = mark == (share.mark or "") and endpoints_of(share.backend).by_token[name]
    if endpoint and not is_ejected(exchange, share.backend, endpoint) then
      endpoints.use(exchange, endpoint)
      return share
    end
  end
  exchange.new_session_in = picked.backend and picked
  return picked
end

-- If the request began a session, the token of the endpoint that has answered it.
function endpoints.new_token(exchange)
  local txn, share = exchange.txn, exchange.new_session_in
  local server = share and (txn:get_var("txn.relayed_to") or txn.f:srv_name())
  local endpoint = server and endpoints_of(share.backend).by_server[server]
  return endpoint and endpoint.token .. (share.mark or "")
end

return endpoints
