-- Leaky buckets in a stick table, which all threads share. A bucket is a count of its requests,
-- which grows atomically, and a mark that is moved only when the bucket is found empty:
--   level = count + mark - all that has leaked since the epoch
local addresses = require("addresses")
local constants = require("constants")

local client_limits = {}

local TRACKERS = constants.list("LIMIT_TRACKERS")
local AWAITS_TABLES = constants.text("AWAITS_TABLES")
local TABLES_WAIT_MS, LOOK_EVERY_MS = constants.number("TABLES_WAIT_MS"), 5
local WORD = 0xffffffff

-- In units, which are fractions of a request. Also returns the mark that makes the level zero.
local function read_bucket(fetch, tracker, index, rate, now)
  local leaked = math.floor(now * rate.perSecond % (WORD + 1) * rate.unit)
  local empty_mark = (leaked - fetch:sc_get_gpc(index, tracker) * rate.unit) & WORD
  local mark = fetch:sc_get_gpt(index, tracker)
  local level = (mark - empty_mark) & WORD
  -- Counters wrap, so a level far above the brim is one below zero. A new entry has no mark.
  local is_empty = mark == 0 or level > rate.ceiling
  return is_empty and 0 or level, is_empty and math.max(empty_mark, 1)
end

local function variable(tracker, name)
  return "txn.limit" .. tracker .. "_" .. name
end

-- See program/peers.ts. The agent ends the wait, but it may have died during the reload.
local function await_tables(txn)
  for _ = 1, TABLES_WAIT_MS // LOOK_EVERY_MS do
    if txn:get_var(AWAITS_TABLES) ~= 1 then
      return
    end
    core.msleep(LOOK_EVERY_MS)
  end
  txn:set_var(AWAITS_TABLES, 0)
end

-- Only a rule can tie a request to an entry of the stick table.
local function track(exchange, step)
  local key = exchange.original:client().key
  exchange.tracker = nil
  if key and addresses.within(key, step.exempt) then
    return nil
  end
  await_tables(exchange.txn)
  exchange.trackers_used = (exchange.trackers_used or 0) + 1
  exchange.tracker = tonumber(TRACKERS[exchange.trackers_used])
  return { pause = { [variable(exchange.tracker, "key")] = step.scope .. (key or "") } }
end

local function count(exchange, step)
  local fetch, tracker, clock = exchange.txn.f, exchange.tracker, core.now()
  if step.concurrent and fetch:sc_conn_cur(tracker) > step.concurrent then
    return { status = step.status }
  end
  local variables = { [variable(tracker, "counted")] = 1 }
  for number, rate in ipairs(step.rates) do
    local level, mark = read_bucket(fetch, tracker, number - 1, rate, clock.sec + clock.usec / 1e6)
    if level > rate.brim then
      return { status = step.status }
    end
    variables[variable(tracker, "mark" .. number - 1)] = mark or nil
  end
  for number in ipairs(step.rates) do
    fetch:sc_inc_gpc(number - 1, tracker)
  end
  -- Only a rule can write a mark.
  return { pause = variables }
end

function client_limits.on_request(exchange, step)
  if step.scope then
    return track(exchange, step)
  end
  return exchange.tracker and count(exchange, step)
end

return client_limits
