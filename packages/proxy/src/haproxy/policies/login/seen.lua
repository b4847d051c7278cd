-- Notes the tokens and sessions that the helper has admitted, for the native rules of policy.ts.
local constants = require("constants")

local seen = {}

local MAP = constants.text("SEEN_MAP")
local BYTES_PER_TENANT = 8 * 1024 * 1024
-- What HAProxy and Lua spend on a note, beside its text.
local OVERHEAD_BYTES = 400
local MAX_NOTE_BYTES = 2048
local SWEPT_PER_NOTE = 8

-- By tenant, the notes that this thread has put in the map: their `keys` from the oldest, which
-- goes first, and by key their `sizes` and `expiries`.
local queues = {}
-- Whose queue is swept next.
local next_tenant

local function drop_oldest(queue)
  local key = queue.keys[queue.first]
  queue.bytes = queue.bytes - queue.sizes[key]
  queue.keys[queue.first], queue.sizes[key], queue.expiries[key] = nil, nil, nil
  queue.first = queue.first + 1
  core.del_map(MAP, key)
end

-- Takes the tenants in turn, so that the notes of a namespace that is gone do not stay for ever.
local function sweep(now)
  local tenant = next_tenant or next(queues)
  if not tenant then
    return
  end
  next_tenant = next(queues, tenant)
  local queue = queues[tenant]
  for _ = 1, SWEPT_PER_NOTE do
    if queue.expiries[queue.keys[queue.first]] > now then
      return
    end
    drop_oldest(queue)
    if queue.first > queue.last then
      queues[tenant] = nil
      return
    end
  end
end

local function make_room(tenant, key, bytes, expires)
  local queue = queues[tenant]
    or { first = 1, last = 0, bytes = 0, keys = {}, sizes = {}, expiries = {} }
  queues[tenant] = queue
  if not queue.sizes[key] then
    queue.last = queue.last + 1
    queue.keys[queue.last] = key
  end
  queue.bytes = queue.bytes + bytes - (queue.sizes[key] or 0)
  queue.sizes[key], queue.expiries[key] = bytes, expires
  while queue.bytes > BYTES_PER_TENANT and queue.keys[queue.first] ~= key do
    drop_oldest(queue)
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
    sweep(txn.f:date())
    make_room(exchange.tenant, key, #note + OVERHEAD_BYTES, answer.expires)
    core.set_map(MAP, key, note)
  end
end

return seen
