-- Tenants' regexes, under a limit on their work.
local regex = {}

-- The empty comment ends the leading options, so a pattern cannot lift the limit or ask for UTF,
-- which is unsafe on unchecked bytes.
local PREAMBLE = "(*LIMIT_MATCH=250000)(?#)"

-- Returns a function that searches a text, or nil if PCRE2 refuses the pattern.
function regex.compile(pattern, ignore_case)
  local accepted, wanted = Regex.new(PREAMBLE .. pattern, not ignore_case)
  local _, anything = Regex.new(PREAMBLE .. pattern .. [[\E|\z]], not ignore_case)
  return accepted and function(subject)
    if wanted:exec(subject) then
      return true
    end
    -- HAProxy reports giving up as "no match", which would let the request fall through to a
    -- broader route. This pattern matches any text, unless PCRE2 gives up on it as well.
    assert(anything:exec(subject), "a route's regex ran out of steps or stack")
    return false
  end or nil
end

return regex
