-- One way to edit the headers of a request, of a backend's response, and of a reply of our own.
local headers = {}

local Message = {}
Message.__index = Message

local REQUEST = { add = "req_add_header", remove = "req_del_header", count = "req_fhdr_cnt" }
local RESPONSE = { add = "res_add_header", remove = "res_del_header", count = "res_fhdr_cnt" }

function Message:remove(name)
  local http = self.txn.http
  http[self.calls.remove](http, name)
end

-- HAProxy drops a header that does not fit without a word, so they are counted.
local function append(message, name, value, count_before)
  local http, fetch, calls = message.txn.http, message.txn.f, message.calls
  http[calls.add](http, name, value)
  assert(fetch[calls.count](fetch, name) > count_before, "a header does not fit in the buffer")
end

function Message:add(name, value)
  local fetch = self.txn.f
  append(self, name, value, fetch[self.calls.count](fetch, name))
end

function Message:set(name, value)
  self:remove(name)
  append(self, name, value, 0)
end

local Reply = {}
Reply.__index = Reply

function Reply:remove(name)
  for index = #self, 1, -1 do
    if self[index].name == name:lower() then
      table.remove(self, index)
    end
  end
end

function Reply:add(name, value)
  self[#self + 1] = { name = name:lower(), value = value }
end

function Reply:set(name, value)
  self:remove(name)
  self:add(name, value)
end

function headers.of_request(txn)
  return setmetatable({ txn = txn, calls = REQUEST }, Message)
end

function headers.of_response(txn)
  return setmetatable({ txn = txn, calls = RESPONSE }, Message)
end

function headers.of_reply(reply)
  reply.headers = setmetatable(reply.headers or {}, Reply)
  return reply.headers
end

function headers.change(message, changes)
  for _, name in ipairs(changes.remove) do
    message:remove(name)
  end
  for _, header in ipairs(changes.set) do
    message:set(header.name, header.value)
  end
  for _, header in ipairs(changes.add) do
    message:add(header.name, header.value)
  end
end

return headers
