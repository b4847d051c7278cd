-- IP addresses as keys that sort as they do: the family's digit, then the bytes in hex.
local addresses = {}

local function ipv4_digits(text)
  local bytes = { text:match("^(%d%d?%d?)%.(%d%d?%d?)%.(%d%d?%d?)%.(%d%d?%d?)$") }
  local digits = bytes[1] and ("%02x%02x%02x%02x"):format(table.unpack(bytes))
  return digits and #digits == 8 and digits or nil
end

local function group_digits(groups)
  local digits = ""
  for group in (groups ~= "" and groups .. ":" or ""):gmatch("([^:]*):") do
    local padded = group:find("^%x%x?%x?%x?$") and ("000" .. group):sub(-4) or ipv4_digits(group)
    if not padded then
      return nil
    end
    digits = digits .. padded
  end
  return digits
end

local function ipv6_digits(text)
  local before, after = text:match("^(.-)::(.*)$")
  local head, tail = group_digits(before or text), group_digits(after or "")
  local digits = head and tail and head .. ("0"):rep(before and 32 - #head - #tail or 0) .. tail
  return digits and #digits == 32 and digits:lower() or nil
end

-- Nil if the text is not an address. routing/ranges.ts writes the same keys.
function addresses.key(text)
  local ipv4 = ipv4_digits(text)
  local ipv6 = not ipv4 and #text <= 45 and ipv6_digits(text)
  ipv4 = ipv4 or ipv6 and ipv6:match("^00000000000000000000ffff(.*)")
  return ipv4 and "4" .. ipv4 or ipv6 and "6" .. ipv6 or nil
end

-- `bounds` holds the first and the last key of each range, in order.
function addresses.within(key, bounds)
  local low, high = 1, #bounds // 2
  while low <= high do
    local middle = (low + high) // 2
    if key < bounds[2 * middle - 1] then
      high = middle - 1
    elseif key > bounds[2 * middle] then
      low = middle + 1
    else
      return true
    end
  end
  return false
end

return addresses
