-- Fills in templates. Whatever a client sent stays inside the place that it is put in.
local constants = require("constants")
local regex = require("regex")
local text = require("text")

local templates = {}

local BUFFER_BYTES = constants.number("BUFFER_BYTES")

local function original_field(exchange, part)
  return exchange.original[part.from]
end

local function original_item(method)
  return function(exchange, part)
    return exchange.original[method](exchange.original, part.name)
  end
end

local function certificate_name(fact)
  return function(exchange)
    return exchange:tls(fact)
  end
end

local VALUES = {
  scheme = original_field,
  host = original_field,
  authority = original_field,
  method = original_field,
  path = original_field,
  search = original_field,
  header = original_item("header"),
  cookie = original_item("cookie_in_any_case"),
  parameter = original_item("parameter_in_any_case"),
  certificateSubject = certificate_name("subject"),
  certificateIssuer = certificate_name("issuer"),
}

function VALUES.port(exchange)
  return tostring(exchange.original.port)
end

function VALUES.sentHeader(exchange, part)
  local values = {}
  for name, value in exchange.txn:get_var("txn.sent_headers"):gmatch("([^:\n]+): ([^\r]*)") do
    values[#values + 1] = name == part.name and value or nil
  end
  exchange:spend(8)
  return table.concat(values, ", ")
end

function VALUES.query(exchange)
  return exchange.original.search:sub(2)
end

function VALUES.clientAddress(exchange)
  return exchange.original:client().address
end

function VALUES.status(exchange)
  return exchange.status and tostring(exchange.status)
end

function VALUES.certificateVerdict(exchange)
  return exchange.certificate_verdict or "NONE"
end

function VALUES.certificatePem(exchange)
  local der = exchange:tls("der")
  local lines = der ~= "" and exchange.txn.c:base64(der):gsub("." .. (".?"):rep(63), "%0\n")
  return lines and "-----BEGIN CERTIFICATE-----\n" .. lines .. "-----END CERTIFICATE-----\n"
end

function VALUES.variable(exchange, part)
  return exchange.variables and exchange.variables[part.name]
end

function VALUES.authHeader(exchange, part)
  return exchange.auth_answer and table.concat(exchange.auth_answer:values(part.name), ", ")
end

function VALUES.authCookie(exchange, part)
  local answer = exchange.auth_answer
  for _, cookie in ipairs(answer and answer:values("set-cookie") or {}) do
    local name, value = cookie:match("^([^=]*)=([^;]*)")
    if name and name:lower() == part.name:lower() then
      return value
    end
  end
end

function VALUES.capture(exchange, part)
  exchange.captures = exchange.captures or {}
  local groups = exchange.captures[part.regex]
  if not groups then
    part.groups = part.groups or regex.compile_groups(exchange, part.program, true)
    groups = part.groups(exchange, exchange.normal_path)
    exchange.captures[part.regex] = groups
  end
  return groups[part.group]
end

-- Escapes the `unsafe` characters, a Lua set, in all of the result.
local function render(exchange, template, unsafe)
  local pieces, length = {}, 0
  for index, part in ipairs(template) do
    local value = type(part) == "string" and part or VALUES[part.from](exchange, part) or ""
    local escapes = type(part) == "table" and part.escape
    local escaped = escapes and "[^%w._~-]" or unsafe
    pieces[index] = escaped and text.percent_encoded(value, escaped) or value
    length = length + #pieces[index]
    assert(length <= BUFFER_BYTES, "a template's result does not fit in the buffer")
    exchange:spend(1, #pieces[index])
  end
  return table.concat(pieces)
end

-- With nothing escaped.
function templates.text(exchange, template)
  return render(exchange, template)
end

-- Fit for a header's value.
function templates.line(exchange, template)
  return render(exchange, template, "[\0-\8\10-\31\127]")
end

function templates.query(exchange, template)
  return render(exchange, template, '[^!"$-~]')
end

-- Of `{ path, query? }`, the path. No value of the request can start a query.
function templates.path(exchange, target)
  local path = render(exchange, target.path, '[^!"$->@-~]')
  return text.starts_with(path, "/") and path or "/" .. path
end

function templates.redirect(exchange, status, url)
  local location = templates.line(exchange, url)
  return { status = status, headers = { { name = "location", value = location } } }
end

-- A template that comes out empty adds nothing, and in place of setting its header removes it.
local function write_header(exchange, message, op, name, value)
  local line = type(value) == "string" and value or templates.line(exchange, value)
  if line ~= "" or line == value then
    message[op](message, name, line)
  elseif op == "set" then
    message:remove(name)
  end
end

-- Makes the edits of policies/header-edits.ts. One with no `op` sets its header.
function templates.edit_headers(exchange, message, edits)
  for _, edit in ipairs(edits) do
    exchange:spend(2)
    if edit.op == "del" then
      message:remove(edit.name)
    else
      write_header(exchange, message, edit.op or "set", edit.name, edit.value)
    end
  end
end

return templates
