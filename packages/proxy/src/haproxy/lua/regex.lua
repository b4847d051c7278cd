-- Tenants' regexes. A program is `{ source, steps }` from config/src/bounded-regex.ts, which makes
-- one search short. The request's budget limits how many it gets. Compiling is done once for each
-- thread, so it pauses like a search but is not charged to the request that happens to come first.
local budget = require("budget")

local regex = {}

local function new(exchange, program, source, ignore_case)
  local started = os.clock()
  local limit = ("(*LIMIT_MATCH=%d)"):format(program.steps)
  local accepted, compiled = Regex.new(limit .. source, not ignore_case)
  budget.pause_if_due(exchange, started)
  return accepted and compiled or nil
end

-- Returns a function that searches a text, or nil if there is no program or PCRE2 refuses it.
function regex.compile(compiling, program, ignore_case)
  local wanted = program and new(compiling, program, [[\A]] .. program.source, ignore_case)
  local anything = wanted and new(compiling, program, [[\A]] .. program.source .. "|", ignore_case)
  return anything and function(exchange, subject)
    local started = os.clock()
    local found = wanted:exec(subject)
    -- HAProxy reports giving up as "no match", which would let the request fall through to a
    -- broader route. This pattern matches any text, unless PCRE2 gives up on it as well.
    if not found and not anything:exec(subject) then
      budget.fail(exchange, "a route's regex ran out of steps or stack")
    end
    budget.spend_on_regex(exchange, started)
    return found
  end
end

-- HAProxy lists groups only up to the first that took no part. So a first pass sets all nine to
-- the empty text, and a second, whose groups have the same numbers, runs the pattern.
local TWICE_OPEN = [[\A(?:(?|(?(<second>)(*F))()()()()()()()()()|(?(<second>)|(*F))]]
local TWICE_CLOSE = [[)(?<second>)){2}]]

-- Returns a function that gives the groups of the first match in a text.
function regex.compile_groups(compiling, program, ignore_case)
  local search = assert(regex.compile(compiling, program, ignore_case))
  local source = TWICE_OPEN .. program.source .. TWICE_CLOSE
  local twice = assert(new(compiling, program, source, ignore_case))
  return function(exchange, subject)
    local started = os.clock()
    local _, groups = twice:match(subject)
    budget.spend_on_regex(exchange, started)
    if not groups[1] and search(exchange, subject) then
      budget.fail(exchange, "a regex has too many groups, or ran out of steps")
    end
    return { table.unpack(groups, 2) }
  end
end

return regex
