-- One way to edit the headers of a request, of a backend's response, and of a reply of our own.
local headers = {}

local Message = {}
Message.__index = Message

local function calls_for(side)
  return {
    add = side .. "_add_header",
    remove = side .. "_del_header",
    count = side .. "_fhdr_cnt",
    get = side .. "_fhdr",
    names = side .. "_hdr_names",
  }
end

local REQUEST, RESPONSE = calls_for("req"), calls_for("res")

function Message:names()
  local fetch, names = self.txn.f, {}
  for name in (fetch[self.calls.names](fetch) or ""):gmatch("[^,]+") do
    names[#names + 1] = name
  end
  return names
end

function Message:values(name)
  local fetch, values = self.txn.f, {}
  for index = 1, fetch[self.calls.count](fetch, name) do
    values[index] = fetch[self.calls.get](fetch, name, index)
  end
  return values
end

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

local List = {}
List.__index = List

function List:names()
  local names = {}
  for index, header in ipairs(self) do
    names[index] = header.name
  end
  return names
end

function List:values(name)
  local values = {}
  for _, header in ipairs(self) do
    values[#values + 1] = header.name == name:lower() and header.value or nil
  end
  return values
end

function List:remove(name)
  for index = #self, 1, -1 do
    if self[index].name == name:lower() then
      table.remove(self, index)
    end
  end
end

function List:add(name, value)
  self[#self + 1] = { name = name:lower(), value = value }
end

function List:set(name, value)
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
  reply.headers = setmetatable(reply.headers or {}, List)
  return reply.headers
end

function headers.list()
  return setmetatable({}, List)
end

-- The reply to a request that has no room for what a policy must add.
function headers.too_large()
  return {
    status = 431,
    headers = { { name = "content-type", value = "text/plain" } },
    body = "With its login's headers, this request exceeds the proxy's headerBufferBytes.\n",
  }
end

function headers.replace(message, name, values)
  message:remove(name)
  for _, value in ipairs(values) do
    message:add(name, value)
  end
end

-- A list of the message's headers of some names.
function headers.only(message, ...)
  local list = headers.list()
  for _, name in ipairs({ ... }) do
    headers.replace(list, name, message:values(name))
  end
  return list
end

-- Some backends read all punctuation alike, as PHP takes `x.user` and `x_user` for `x-user`. So a
-- client could forge one of `names` under another spelling.
function headers.remove_lookalikes(request, sent, names)
  -- By spelling, the one name that has it, or true if several do.
  local guarded = {}
  for _, name in ipairs(names) do
    local spelling = name:gsub("%p", "-")
    guarded[spelling] = (guarded[spelling] or name) ~= name or name
  end
  for sent_name in pairs(sent) do
    local name = guarded[sent_name:gsub("%p", "-")]
    if name and name ~= sent_name then
      request:remove(sent_name)
    end
  end
end

return headers
