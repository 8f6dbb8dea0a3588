// Writes docs/settings.md from the manifest. A test fails when the two differ.
import { readFileSync, writeFileSync } from "node:fs";
import { format } from "prettier";

export const SETTINGS_PAGE = "docs/settings.md";

export function settingsPage(): Promise<string> {
  const { commands, configuration } = JSON.parse(readFileSync("package.json", "utf8")).contributes;
  const settings = Object.entries<Record<string, string>>(configuration.properties).map(([name, setting]) => {
    const choices = Array.isArray(setting.enum)
      ? ` One of ${setting.enum.map((choice) => `\`${choice}\``).join(", ")}.`
      : "";
    return `| \`${name}\` | \`${JSON.stringify(setting.default)}\` | ${SCOPES[setting.scope]} | ${setting.markdownDescription}${choices} |`;
  });
  const page = [
    "# Settings and commands\n",
    "Changes apply at once. Model settings can be set only by the user, so a repository cannot choose what is loaded.\n",
    "| Setting | Default | Set per | Meaning |\n|-|-|-|-|",
    ...settings,
    "\n| Command | Id |\n|-|-|",
    ...commands
      .filter(({ command }) => !command.startsWith("_"))
      .map(({ title, command }) => `| ${title} | \`${command}\` |`),
  ];
  return format(page.join("\n"), { parser: "markdown", printWidth: 120 });
}

const SCOPES = { machine: "User", window: "Workspace", resource: "Folder", "language-overridable": "Language" };

if (process.argv[1]?.endsWith("settingsPage.ts"))
  void settingsPage().then((page) => writeFileSync(SETTINGS_PAGE, page));
