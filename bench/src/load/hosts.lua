-- For wrk: asks for each host of a file in turn, with requests that are formatted beforehand.
-- A host may be followed by the name and the value of a header.
-- luacheck: globals wrk init request response
-- Its arguments: that file, a tally file, and the number of responses for each byte of the tally.
local requests, at = {}, 0
local tally, responses_per_byte
local responses = 0

-- The URL's host is only the name to send in a TLS handshake: every proxy listens on loopback.
local resolve = wrk.resolve
function wrk.resolve(_, port)
  resolve("127.0.0.1", port)
end

function init(args)
  tally, responses_per_byte = assert(io.open(args[2], "a")), tonumber(args[3])
  tally:setvbuf("no")
  for line in io.lines(args[1]) do
    local name, value = line:match(" (%S+) (.*)")
    wrk.headers.Host = line:match("%S+")
    if name then wrk.headers[name] = value end
    requests[#requests + 1] = wrk.format()
  end
end

function request()
  at = at % #requests + 1
  return requests[at]
end

function response(status)
  -- wrk itself would count a redirect as a success.
  if status ~= 200 then
    io.stderr:write("A request was answered ", status, ".\n")
    os.exit(1)
  end
  responses = responses + 1
  if responses % responses_per_byte == 0 then tally:write(".") end
end
