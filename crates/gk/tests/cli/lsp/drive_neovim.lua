-- Prints a diagnostic and a hover window. Then removes the error, and prints what a "Run" lens shows.

local function wait_for(find)
  vim.wait(60000, function() return find() ~= nil end, 20)
  return find() or error("timed out")
end

local function floating_window()
  return vim.tbl_filter(function(window)
    return vim.api.nvim_win_get_config(window).relative ~= ""
  end, vim.api.nvim_list_wins())[1]
end

local function print_window(window)
  local lines = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, false)
  io.stdout:write(table.concat(lines, "\n"), "\n")
end

local function drive()
  local diagnostic = wait_for(function() return vim.diagnostic.get(0)[1] end)
  io.stdout:write(("line %d: %s\n"):format(diagnostic.lnum + 1, diagnostic.message))

  vim.api.nvim_win_set_cursor(0, { 6, 8 })
  vim.lsp.buf.hover()
  local window = wait_for(floating_window)
  print_window(window)
  vim.api.nvim_win_close(window, true)

  vim.api.nvim_buf_set_lines(0, 6, 7, false, {})
  wait_for(function() return #vim.diagnostic.get(0) == 0 or nil end)
  vim.lsp.codelens.refresh()
  local run = wait_for(function()
    return vim.tbl_filter(function(lens)
      return lens.command.title == "Run" and lens.command.arguments[2] == "fill"
    end, vim.lsp.codelens.get(0))[1]
  end).command
  local _, client = next((vim.lsp.get_clients or vim.lsp.get_active_clients)())
  client.commands[run.command](run, { bufnr = 0 })
  print_window(wait_for(floating_window))
end

local _, failure = pcall(drive)
io.stderr:write(failure or "")
vim.cmd("qall!")
