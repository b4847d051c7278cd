-- Counts requests in the leaky buckets that policies/buckets.ts describes.
local constants = require("constants")

local buckets = {}

local TRACKERS = constants.list("LIMIT_TRACKERS")
local AWAITS_TABLES = constants.text("AWAITS_TABLES")
local TABLES_WAIT_MS, LOOK_EVERY_MS = constants.number("TABLES_WAIT_MS"), 5
local WORD = 0xffffffff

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

-- Returns the pause in which a rule ties the request to this key's entry, as `exchange.tracker`.
function buckets.track(exchange, key)
  await_tables(exchange.txn)
  exchange.trackers_used = (exchange.trackers_used or 0) + 1
  exchange.tracker = tonumber(TRACKERS[exchange.trackers_used])
  return { pause = { [variable(exchange.tracker, "key")] = key } }
end

-- Also returns the mark that makes the level zero, if the bucket is empty.
local function level_of(fetch, tracker, index, bucket)
  local leaked = fetch:date(0, "us") // bucket.tickMicroseconds
  local empty_mark = (leaked - fetch:sc_get_gpc(index, tracker) * bucket.unit) & WORD
  local mark = fetch:sc_get_gpt(index, tracker)
  local level = (mark - empty_mark) & WORD
  -- Counters wrap, so a level far above the brim is one below zero. A new entry has no mark.
  local is_empty = mark == 0 or level > bucket.ceiling
  return is_empty and 0 or level, is_empty and math.max(empty_mark, 1)
end

-- Puts the request in each of the tracked entry's buckets, and returns a pause. If one of them is
-- full, it returns nil and the seconds until that has room.
function buckets.fill(exchange, list)
  local fetch, tracker = exchange.txn.f, exchange.tracker
  local variables = { [variable(tracker, "counted")] = 1 }
  for number, bucket in ipairs(list) do
    local level, mark = level_of(fetch, tracker, number - 1, bucket)
    if level > bucket.brim then
      return nil, (level - bucket.brim) * bucket.tickMicroseconds / 1e6
    end
    variables[variable(tracker, "mark" .. number - 1)] = mark or nil
  end
  for number in ipairs(list) do
    fetch:sc_inc_gpc(number - 1, tracker)
  end
  return { pause = variables }
end

return buckets
