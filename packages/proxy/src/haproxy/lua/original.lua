-- The request as it was matched, and who sent it. It outlasts rewrites and the request's buffer.
local addresses = require("addresses")
local constants = require("constants")

local TRUSTED = constants.list("TRUSTED_PROXIES")
local CLIENT_ADDRESS_HEADER = constants.text("CLIENT_ADDRESS_HEADER")

local Original = {}
Original.__index = Original

local DEFAULT_PORTS = { http = 80, https = 443 }
local OTHER_SCHEME = { http = "https", https = "http" }
Original.DEFAULT_PORTS = DEFAULT_PORTS

-- The port that the client connected to. The listener's says nothing about it once a trusted proxy
-- has changed the scheme.
local function client_port(exchange, scheme)
  local told = tonumber((exchange.txn:get_var("txn.told_port") or ""):match("^%d+$") or 0)
  -- Some proxies pass on `https` from the proxy before them, and add their own port, 80.
  if told >= 1 and told <= 65535 and told ~= DEFAULT_PORTS[OTHER_SCHEME[scheme]] then
    return told
  end
  return scheme == exchange.scheme and tonumber(exchange.port) or DEFAULT_PORTS[scheme]
end

-- Some proxies name a WebSocket's scheme.
local SCHEMES = { http = "http", https = "https", ws = "http", wss = "https" }

function Original.of(exchange)
  local txn = exchange.txn
  local original = setmetatable({
    method = exchange:method(),
    path = exchange:path(),
    search = exchange:query_string(),
    peer = txn.f:src(),
    headers = txn.http:req_get_headers(),
  }, Original)
  -- A request that comes through the relay has no address, but its first pass has noted the peer's.
  original.peer = original.peer or (original:header("x-forwarded-for") or ""):match("[^,%s]*$")
  original.authority = original:header("host")
  original.host = original.authority:lower():gsub(":%d*$", ""):gsub("%.$", "")
  -- The frontend has replaced this header unless a trusted proxy sent it.
  local told = (original:header("x-forwarded-proto") or ""):lower():match("^.*%f[%a](%a+)$")
  original.scheme = SCHEMES[told] or exchange.scheme
  original.port = client_port(exchange, original.scheme)
  return original
end

function Original:header(name, separator)
  local values = self.headers[name:lower()]
  return values and table.concat(values, separator or ",", 0, #values)
end

-- By name, the value of the first `name=value` in a list, as it was sent.
local function by_name(list, item_pattern, is_loose)
  local values = {}
  for item in list:gmatch(item_pattern) do
    local name, value = item:match("^([^=]*)=(.*)")
    if name and is_loose then
      name, value = name:lower():match("^%S*"), value:match("^ *(.*)")
    end
    if name and not values[name] then
      values[name] = value
    end
  end
  return values
end

local COOKIE, PARAMETER = "[^;%s][^;]*", "[^&]+"

function Original:cookie(name)
  self.cookies = self.cookies or by_name(self:header("cookie", ";") or "", COOKIE)
  return self.cookies[name]
end

-- These two read as nginx does.
function Original:cookie_in_any_case(name)
  self.loose_cookies = self.loose_cookies or by_name(self:header("cookie", ";") or "", COOKIE, true)
  return self.loose_cookies[name:lower()]
end

function Original:parameter_in_any_case(name)
  self.loose_parameters = self.loose_parameters or by_name(self.search:sub(2), PARAMETER, true)
  return self.loose_parameters[name:lower()]
end

function Original:parameter(name)
  self.parameters = self.parameters or by_name(self.search:sub(2), PARAMETER)
  return self.parameters[name]
end

local function hop(text)
  local address = text:match("^%[(.*)%]") or text:match("^([%d.]+):%d+$") or text
  return { address = address, key = addresses.key(address) }
end

local function is_trusted(client)
  return client.key and addresses.within(client.key, TRUSTED)
end

-- `{ address, key }`. There is no key if a trusted proxy names a client that is not an address.
function Original:client()
  if not self.found_client then
    local client, hops = hop(self.peer), {}
    if is_trusted(client) then
      for text in (self:header(CLIENT_ADDRESS_HEADER) or ""):gmatch("[^,%s]+") do
        hops[#hops + 1] = text
      end
    end
    while hops[1] and is_trusted(client) do
      client = hop(table.remove(hops))
    end
    self.found_client = client
  end
  return self.found_client
end

return Original
