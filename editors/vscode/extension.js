// Starts `gk lsp`, and shows what its two commands give.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

// A code lens names its kernel. From the command palette, it is the one at the cursor.
async function kernelAtCursor() {
  const { document, selection } = vscode.window.activeTextEditor;
  const symbols = (await vscode.commands.executeCommand("vscode.executeDocumentSymbolProvider", document.uri)) ?? [];
  const kernels = symbols.filter((symbol) => symbol.detail.startsWith("kernel "));
  const kernel = kernels.find((symbol) => symbol.range.contains(selection.active)) ?? kernels[0];
  if (!kernel) {
    throw new Error("This file has no kernel.");
  }
  return [client.code2ProtocolConverter.asUri(document.uri), kernel.name];
}

async function activate(context) {
  const output = vscode.window.createOutputChannel("gk run");
  context.subscriptions.push(output);

  async function executeCommand(command, args, next) {
    const text = await next(command, typeof args[1] === "string" ? args : await kernelAtCursor());
    if (typeof text !== "string") {
      return;
    }
    if (command === "gk.run") {
      output.replace(text);
      output.show(true);
    } else {
      const document = await vscode.workspace.openTextDocument({ content: text });
      await vscode.window.showTextDocument(document, { viewColumn: vscode.ViewColumn.Beside, preview: true });
    }
  }

  const settings = vscode.workspace.getConfiguration("gk");
  client = new LanguageClient(
    "gk",
    "gk",
    { command: settings.get("path"), args: ["lsp"] },
    {
      documentSelector: [{ language: "gk" }],
      initializationOptions: { target: settings.get("target"), wave: settings.get("wave") },
      synchronize: { configurationSection: "gk" },
      middleware: { executeCommand },
    },
  );
  await client.start();
}

module.exports = { activate, deactivate: () => client?.stop() };
