-- For wrk: asks for each host of a file in turn, with requests that are formatted beforehand.
-- luacheck: globals wrk init request
local requests, at = {}, 0

function init(args)
  for host in io.lines(args[1]) do
    wrk.headers.Host = host
    requests[#requests + 1] = wrk.format()
  end
end

function request()
  at = at % #requests + 1
  return requests[at]
end
