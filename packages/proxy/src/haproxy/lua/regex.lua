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

return regex
