// Tells from its path whether a file is likely to hold secrets.
import { extname } from "pathe";
import { languageOfPath } from "../../text/languages";
import { pathWithin } from "./paths";

/** `project` is the folder that holds the file, if known. The folders above the project could be called anything. */
export function isSecret(path: string, project?: string): boolean {
  const names = path.split(/[\\/]/).map(originalName);
  const name = names.at(-1) ?? "";
  if (KEY_STORE.test(names.join("/"))) return true;

  const depth = pathWithin(project, path)?.split("/").length;
  if (names.slice(-(depth ?? 1)).some((each) => ENVIRONMENT.test(each))) return true;
  // A script is the usual home of `export KEY=…`.
  if (/(?:^|[._-])(?:secrets?|credentials|env)\.(?:sh|bash|zsh|fish|ps1|bat|cmd)$/.test(name)) return true;
  if (isSource(name) || MANIFEST.test(name)) return false;

  // The file's own folder always counts, so that opening `secrets/` as a project does not lay it bare.
  const folders = names.slice(depth === undefined ? 0 : -Math.max(depth, 2), -1);
  if (folders.some((each) => VAULT.test(each))) return true;
  return SECRET_NAMES.some((pattern) => pattern.test(name)) || (DATA.test(name) && SECRET_WORD.test(name));
}

/** A backup or a copy is as secret as its original. */
function originalName(name: string): string {
  return name.toLowerCase().replace(/[#~]/g, "").replace(COPY_MARK, "");
}

function isSource(name: string): boolean {
  const extension = extname(name);
  return !DATA.test(extension) && (languageOfPath(name) !== "plaintext" || OTHER_SOURCE.test(extension));
}

const COPY_MARK =
  /^copy of | ?\(\d+\)|(?: - |[ ._-])(?:bak|bkp?|backup|old|orig|copy|saved?|sw[op]|te?mp|\d)\d{0,9}(?![a-z\d])/g;

/** Folders that tools keep keys in, wherever they lie. */
const KEY_STORE = /(?:^|\/)\.(?:(?:ssh|gnupg|aws|azure|kube)(?:\/|$)|docker\/config\.json|config\/(?:gcloud|gh)\/)/;
/** Secret whatever the language, as a file or as a folder of the project. */
const ENVIRONMENT = /^\.env(?:bak|old)?(?![a-z])|\.(?:flask)?env$|^\.(?:secrets|credentials)$/;
/** Folders in which all but source code is secret. */
const VAULT = /^(?:\.?(?:secrets?|credentials|kubeconfigs?)|\.envs?)$/;

// Anything may follow an extension, as in `server.key.before-renewal`.
const SECRET_NAMES = [
  /\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|keytab|kdbx|gpg|ovpn|tfvars|tfstate|env|envrc|dev\.vars)(?![a-z])/,
  /[._](?:netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials|my\.cnf|s3cfg|boto|dockercfg|terraformrc|yarnrc\.yml)(?![a-z\d])/,
  /(?<![a-z])(?:id_(?:rsa|dsa|ecdsa|ed25519)|kube\.?config(?![a-z])|vault[-_](?:token|pass))/,
  /^\.?(?:secrets?|credentials)$|^(?!(?:get|set|reset|make|gen|check)[-_])[^.]+[-_](?:password|secret|token|key)$/,
  /^(?:key(?:store)?\.properties|pgpass\.conf|auth\.json|local\.settings\.json|env\.(?:local|prod|dev|stag|test))/,
  /(?<![a-z])(?:key|keyfile|sa)\.json|service[-_]?account.{0,80}\.json|firebase-adminsdk/,
  // Google names a service account's key after its project and twelve digits of its id. A UUID also ends in twelve.
  /^(?![\da-f]{8}-)[a-z][a-z\d-]{3,80}-[\da-f]{12}\.json/,
];
/** These words mark a file as secret only if it is a data file. */
const SECRET_WORD =
  /(?:secrets?|passwords|(?<![a-z])token|(?:secret|priv(?:ate)?|api|access)[-_]?keys?)(?![a-z])|credentials/;
/** Manifests are not secret, even in a package that happens to be called `credentials`. */
const MANIFEST = /^(?:package|[jt]sconfig|composer)\.json$|^(?:cargo|pyproject)\.toml$/;
const DATA = /\.(?:json[c5l]?|ya?ml|toml|ini|cfg|conf|properties|xml|plist|csv|txt)(?![a-z\d])/;
/** Languages that the scanner has no rules for. */
const OTHER_SOURCE = /^\.(?:astro|cr|cshtml|erb|gleam|hbs|ipynb|mod|razor|sass)$/;
