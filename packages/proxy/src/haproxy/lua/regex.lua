-- Tenants' regexes, under a limit on their work.
local regex = {}

-- The limit holds per starting point, so the search for one is spelt out. Coming after this, a
-- pattern can neither lift the limit nor ask for UTF, which is unsafe on unchecked bytes.
local OPEN, CLOSE = [[(*LIMIT_MATCH=100000)\A(?s:.*?)(?:]], [[\E)]]

-- Returns a function that searches a text, or nil if PCRE2 refuses the pattern.
function regex.compile(pattern, ignore_case)
  local accepted, wanted = Regex.new(OPEN .. pattern .. CLOSE, not ignore_case)
  if not accepted or not Regex.new(pattern, not ignore_case) then
    return nil
  end
  local _, anything = Regex.new(OPEN .. pattern .. CLOSE .. "|", not ignore_case)
  return function(subject)
    if wanted:exec(subject) then
      return true
    end
    -- HAProxy reports giving up as "no match", which would let the request fall through to a
    -- broader route. This pattern matches any text, unless PCRE2 gives up on it as well.
    assert(anything:exec(subject), "a route's regex ran out of steps or stack")
    return false
  end
end

-- HAProxy lists groups only up to the first that took no part. So a first pass sets all nine to
-- the empty text, and a second, whose groups have the same numbers, runs the pattern.
local TWICE_OPEN = [[(*LIMIT_MATCH=100000)\A(?:(?|(?(<second>)(*F))()()()()()()()()()|]]
  .. [[(?(<second>)|(*F))(?s:.*?)(?:]]
local TWICE_CLOSE = [[\E))(?<second>)){2}]]

-- Returns a function that gives the groups of the first match in a text, ignoring case.
function regex.compile_groups(pattern)
  local search = assert(regex.compile(pattern, true))
  local _, twice = assert(Regex.new(TWICE_OPEN .. pattern .. TWICE_CLOSE, false))
  return function(subject)
    local _, groups = twice:match(subject)
    assert(groups[1] or not search(subject), "a regex has too many groups, or ran out of steps")
    return { table.unpack(groups, 2) }
  end
end

return regex
