// Fails if a page uses an API or a piece of CSS that the oldest supported browsers lack, by MDN's data.
// The syntax and the language's own functions are held to ES2021 by tsconfig.json and eslint.config.js.

import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";
import * as css from "css-tree";
import ts from "typescript";

const OLDEST = { chrome: 85, safari_ios: 15.4 };
const here = path.dirname(fileURLToPath(import.meta.url));
const folder = process.argv[2] ?? path.join(here, "../../controller/shutbox/web/static");
const data = createRequire(here + "/")("@mdn/browser-compat-data");
const files = fs.readdirSync(folder, { recursive: true }).map((name) => path.join(folder, name));
// A browser that lacks one of these does without it, and the page still works.
const OPTIONAL = new Set(["user-select", "::backdrop", "cursor", "cursor: pointer", "contextmenu"]);
const problems = new Set();

function check(file, name, feature) {
  for (const [browser, oldest] of Object.entries(OLDEST)) {
    const support = [feature?.__compat?.support[browser] ?? []].flat();
    const plain = support.filter((each) => !(each.prefix || each.alternative_name || each.flags));
    const has = plain.some((each) => parseFloat(String(each.version_added).replace("≤", "")) <= oldest);
    if (support.length && !has && !OPTIONAL.has(name)) problems.add(`${path.basename(file)}: ${browser} ${oldest} has no ${name}`);
  }
}

function checkScripts(names) {
  const program = ts.createProgram(names, { checkJs: true, target: ts.ScriptTarget.ESNext, types: [] });
  const checker = program.getTypeChecker();
  const visit = (node) => {
    if (ts.isPropertyAccessExpression(node)) {
      const member = node.name.text;
      const owner = checker.getNonNullableType(checker.getTypeAtLocation(node.expression));
      const ancestors = (type) => [type.symbol?.name, ...(type.getBaseTypes() ?? []).flatMap(ancestors)];
      for (const name of ancestors(owner)) check(node.getSourceFile().fileName, `${name}.${member}`, data.api[name]?.[member]);
      const named = node.expression.getText();
      check(node.getSourceFile().fileName, `${named}.${member}`, data.api[named]?.[`${member}_static`]);
    } else if (ts.isNewExpression(node) || ts.isCallExpression(node)) {
      const name = node.expression.getText();
      check(node.getSourceFile().fileName, name, ts.isNewExpression(node) ? data.api[name] : (data.api[name] ?? data.api.Window[name]));
    }
    ts.forEachChild(node, visit);
  };
  for (const name of names.filter((each) => each.endsWith(".js"))) visit(program.getSourceFile(name));
}

function checkStyles(file) {
  css.walk(css.parse(fs.readFileSync(file, "utf8")), function (node) {
    if (node.type === "Declaration") {
      const property = data.css.properties[node.property];
      check(file, node.property, property);
      const words = node.value.children?.toArray().filter((each) => each.type === "Identifier") ?? [];
      for (const { name } of words) check(file, `${node.property}: ${name}`, property?.[name] ?? property?.flex_context?.[name === "end" || name === "start" ? "start_end" : name]);
    } else if (node.type === "PseudoClassSelector" || node.type === "PseudoElementSelector") {
      check(file, `${node.type === "PseudoClassSelector" ? ":" : "::"}${node.name}`, data.css.selectors[node.name]);
    } else if (node.type === "Function") {
      check(file, `${node.name}()`, data.css.types[node.name] ?? data.css.types.color[node.name]);
    } else if (node.type === "Feature" && node.name.endsWith("aspect-ratio") && node.value.type !== "Ratio") {
      problems.add(`${path.basename(file)}: chrome ${OLDEST.chrome} needs a ratio such as 1/1 in ${node.name}`);
    }
  });
}

checkScripts(files.filter((name) => /\.(js|ts)$/.test(name)));
files.filter((name) => name.endsWith(".css")).forEach(checkStyles);
console.log([...problems].join("\n") || "The pages use nothing that the oldest browsers lack.");
process.exitCode = problems.size ? 1 : 0;
