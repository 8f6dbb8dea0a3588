// The page's empty shell. No figure or name goes into it: those arrive as messages, and become text nodes.
import { randomUUID } from "node:crypto";

export function pageHtml(title: string, cspSource: string, script: string, style: string): string {
  const nonce = randomUUID();
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${cspSource}`,
    "base-uri 'none'",
    "form-action 'none'",
    // Makes `innerHTML` and its like throw.
    "require-trusted-types-for 'script'",
  ];
  return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${title}</title>
    <link rel="stylesheet" href="${style}">
  </head>
  <body><script nonce="${nonce}" src="${script}"></script></body>
</html>`;
}
