local text = {}

local function byte_of(digits)
  return string.char(tonumber(digits, 16))
end

function text.from_hex(digits)
  return (digits:gsub("%x%x", byte_of))
end

function text.percent_decoded(escaped)
  return (escaped:gsub("%%(%x%x)", byte_of))
end

local function escape_of(character)
  return ("%%%02X"):format(character:byte())
end

-- `unsafe` is a pattern for one character.
function text.percent_encoded(plain, unsafe)
  return (plain:gsub(unsafe, escape_of))
end

-- "%c3" and "%C3" are one byte, so paths are compared with their escapes in upper case.
function text.comparable_path(path)
  return (path:gsub("%%%x%x", string.upper))
end

function text.starts_with(whole, start)
  return whole:sub(1, #start) == start
end

return text
