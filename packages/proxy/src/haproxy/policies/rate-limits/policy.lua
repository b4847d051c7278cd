local buckets = require("buckets")
local helper = require("helper")

local rate_limits = {}

-- The helper gives up on the store much sooner. This is for a helper that has frozen.
local HELPER_TIMEOUT_SECONDS = 1

-- Spelt as the native rules spell it, so that both tiers count in one bucket.
local function address_of(exchange)
  local key = exchange.original:client().key
  return key and (#key - 1) .. "/" .. key:sub(2, 17):upper() or ""
end

local VALUES = {
  address = address_of,
  -- As it is now, since a login may have replaced the client's.
  header = function(exchange, name)
    return exchange:header(name)
  end,
  claim = function(exchange, name)
    return exchange.claims and exchange.claims[name]
  end,
}

-- What tells this request's bucket from the limit's others. It is short, and has no space or comma.
local function client_key(exchange, by)
  if not by[2] and (not by[1] or by[1].type == "address") then
    return by[1] and address_of(exchange) or ""
  end
  local values = {}
  for index, key in ipairs(by) do
    values[index] = VALUES[key.type](exchange, key.name) or ""
  end
  local convert = exchange.txn.c
  return convert:base64(convert:sha2("key\n" .. table.concat(values, "\n"), 256)):sub(1, 24)
end

local function refusal(seconds)
  local retry_after = ("%d"):format(math.max(1, math.ceil(seconds)))
  return { status = 429, headers = { { name = "retry-after", value = retry_after } } }
end

-- A backend may read either of two headers, so a client could keep its key and vary the other.
local function repeats_a_key(exchange, by)
  for _, key in ipairs(by) do
    if key.type == "header" and exchange.txn.f:req_fhdr_cnt(key.name) > 1 then
      return true
    end
  end
end

local function track(exchange, step)
  if repeats_a_key(exchange, step.by) then
    return { status = 400 }
  end
  local key, store = client_key(exchange, step.by), step.store
  exchange.tracker = nil
  local answer =
    store and helper.ask(exchange, store.id, store.terms .. key, HELPER_TIMEOUT_SECONDS)
  local seconds = tonumber(answer or "")
  if seconds then
    return seconds > 0 and refusal(seconds) or nil
  end
  return buckets.track(exchange, step.scope .. key)
end

function rate_limits.on_request(exchange, step)
  if step.scope then
    return track(exchange, step)
  elseif exchange.tracker then
    local pause, seconds = buckets.fill(exchange, step.buckets)
    return pause or refusal(seconds)
  end
end

return rate_limits
