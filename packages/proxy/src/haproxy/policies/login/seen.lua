-- Notes the tokens and sessions that the helper has admitted, for the native rules of policy.ts.
local constants = require("constants")

local seen = {}

local MAP = constants.text("SEEN_MAP")
local NOTES_PER_TENANT = 4096
local MAX_NOTE_BYTES = 2048

-- By tenant, the keys that this thread has put in the map. A new one takes the place of the oldest.
local rings = {}

local function make_room(tenant, key)
  local ring = rings[tenant] or { at = 0, keys = {}, holds = {} }
  rings[tenant] = ring
  if ring.holds[key] then
    return
  end
  ring.at = ring.at % NOTES_PER_TENANT + 1
  local oldest = ring.keys[ring.at]
  if oldest then
    ring.holds[oldest] = nil
    core.del_map(MAP, oldest)
  end
  ring.keys[ring.at], ring.holds[key] = key, true
end

-- `variable` has the key, if the native rules have looked this credential up.
function seen.note(exchange, variable, answer)
  local txn = exchange.txn
  local key = answer.expires and txn:get_var(variable)
  if not key then
    return
  end
  local parts = { answer.expires }
  for _, header in ipairs(answer.header) do
    parts[#parts + 1] =
      header.name .. "=" .. (header.value ~= "" and txn.c:ub64enc(header.value) or "")
  end
  local note = table.concat(parts, "&")
  if #note <= MAX_NOTE_BYTES and note ~= txn:get_var("txn.identity") then
    make_room(exchange.tenant, key)
    core.set_map(MAP, key, note)
  end
end

return seen
