-- What one request may cost in Lua. It pauses now and then so that other requests run, and fails
-- with 500 once it has used up either of its two budgets:
--   units, for Lua's own work. One is about a microsecond or two: trying a link, say;
--   CPU time, for regexes, since PCRE2 does not say how many steps it took.
-- The counts are kept in the exchange. Every function here may pause.
local budget = {}

local MAX_UNITS, UNITS_BETWEEN_PAUSES, BYTES_PER_UNIT = 200000, 1024, 32

-- Lua's only CPU clock is that of the whole process, which also counts what the other threads do
-- meanwhile. So the budget is this much for each thread, and they cannot use it up.
local REGEX_SECONDS_PER_THREAD = 0.05
local SECONDS_BETWEEN_PAUSES = 0.002

-- During the search, the 500 is counted and logged for the route that was being tried.
function budget.fail(exchange, reason)
  if exchange.tried_route then
    exchange.txn:set_var("txn.route", exchange.tried_route)
  end
  error(reason, 0)
end

-- `bytes` is for work that reads a text one byte at a time.
function budget.spend(exchange, units, bytes)
  local before = exchange.units or 0
  local after = before + units + (bytes or 0) // BYTES_PER_UNIT
  exchange.units = after
  if after > MAX_UNITS then
    budget.fail(exchange, "a request has used up its budget for matches and policies")
  elseif after // UNITS_BETWEEN_PAUSES ~= before // UNITS_BETWEEN_PAUSES then
    core.msleep(1)
  end
end

-- Counts the time since `started`, a reading of `os.clock`, towards the next pause, and returns it.
function budget.pause_if_due(exchange, started)
  local seconds = os.clock() - started
  exchange.unpaused_seconds = (exchange.unpaused_seconds or 0) + seconds
  if exchange.unpaused_seconds > SECONDS_BETWEEN_PAUSES then
    exchange.unpaused_seconds = 0
    core.msleep(1)
  end
  return seconds
end

function budget.spend_on_regex(exchange, started)
  local seconds = (exchange.regex_seconds or 0) + budget.pause_if_due(exchange, started)
  exchange.regex_seconds = seconds
  if seconds > REGEX_SECONDS_PER_THREAD
    and seconds > REGEX_SECONDS_PER_THREAD * exchange.txn.f:nbthread()
  then
    budget.fail(exchange, "a request has used up its time for regexes")
  end
end

return budget
