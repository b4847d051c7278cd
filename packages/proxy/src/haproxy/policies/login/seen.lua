-- Notes the tokens and sessions that the helper has admitted, for the native rules of policy.ts.
local constants = require("constants")

local seen = {}

local MAP = constants.text("SEEN_MAP")
local BYTES_PER_TENANT = 8 * 1024 * 1024
-- What HAProxy and Lua spend on a note, beside its text.
local OVERHEAD_BYTES = 400
local MAX_NOTE_BYTES = 2048

-- By tenant, the keys that this thread has put in the map, from the oldest, which goes first.
local queues = {}

local function make_room(tenant, key, bytes)
  local queue = queues[tenant] or { first = 1, last = 0, bytes = 0, keys = {}, sizes = {} }
  queues[tenant] = queue
  if not queue.sizes[key] then
    queue.last = queue.last + 1
    queue.keys[queue.last] = key
  end
  queue.bytes = queue.bytes + bytes - (queue.sizes[key] or 0)
  queue.sizes[key] = bytes
  while queue.bytes > BYTES_PER_TENANT and queue.keys[queue.first] ~= key do
    local oldest = queue.keys[queue.first]
    queue.bytes = queue.bytes - queue.sizes[oldest]
    queue.keys[queue.first], queue.sizes[oldest], queue.first = nil, nil, queue.first + 1
    core.del_map(MAP, oldest)
  end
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
    make_room(exchange.tenant, key, #note + OVERHEAD_BYTES)
    core.set_map(MAP, key, note)
  end
end

return seen
