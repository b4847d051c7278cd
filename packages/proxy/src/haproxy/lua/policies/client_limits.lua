-- Leaky buckets in a stick table, which all threads share. A bucket is a count of its requests,
-- which grows atomically, and a mark that is moved only when the bucket is found empty:
--   level = count + mark - all that has leaked since the epoch
local client_limits = {}

local TRACKER = 0
local WORD = 0xffffffff

-- In units, which are fractions of a request. Also returns the mark that makes the level zero.
local function read_bucket(fetch, index, rate, now)
  local leaked = math.floor(now * rate.perSecond % (WORD + 1) * rate.unit)
  local empty_mark = (leaked - fetch:sc_get_gpc(index, TRACKER) * rate.unit) & WORD
  local mark = fetch:sc_get_gpt(index, TRACKER)
  local level = (mark - empty_mark) & WORD
  -- Counters wrap, so a level far above the brim is one below zero. A new entry has no mark.
  local is_empty = mark == 0 or level > rate.ceiling
  return is_empty and 0 or level, is_empty and math.max(empty_mark, 1)
end

function client_limits.on_request(exchange, step)
  if not exchange.tracked then
    return nil
  end
  local txn, clock = exchange.txn, core.now()
  if step.concurrent and txn.f:sc_conn_cur(TRACKER) > step.concurrent then
    return { status = step.status }
  end
  local variables = {}
  for number, rate in ipairs(step.rates) do
    local level, mark = read_bucket(txn.f, number - 1, rate, clock.sec + clock.usec / 1e6)
    if level > rate.brim then
      return { status = step.status }
    end
    variables["txn.mark" .. number - 1] = mark or nil
  end
  for number in ipairs(step.rates) do
    txn.f:sc_inc_gpc(number - 1, TRACKER)
  end
  -- Only a rule can write a mark.
  variables["txn.counted"] = 1
  return { pause = variables }
end

return client_limits
