// Lessons: reading, answering, handing in and writing.

import { readFile } from "node:fs/promises";

import { expectAccessible } from "./axe";
import { expect, fixture, fragmentOf, type Phiscope, test } from "./site";

const pane = (app: Phiscope) => app.page.getByRole("region", { name: "Lesson" });
const exercise = (app: Phiscope) => app.page.locator(".exercise");
const heading = (app: Phiscope) => pane(app).getByRole("heading", { level: 2 });
const markdown = (app: Phiscope) => app.page.getByRole("textbox", { name: /Markdown/ });
const read = (path: string) => readFile(new URL(`../../${path}`, import.meta.url), "utf8");

async function fromMenu(app: Phiscope, item: RegExp) {
  await app.button("Lessons").click();
  await app.button(item).click();
}

async function openFile(app: Phiscope, name: string, text: string) {
  await app.page.locator("input[type=file]").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
}

async function visitAgainWith(app: Phiscope, lesson: string) {
  await app.page.goto("about:blank");
  await app.visit();
  await openFile(app, "lesson.md", lesson);
}

async function saved(app: Phiscope, button: string) {
  const [download] = await Promise.all([app.page.waitForEvent("download"), app.button(button).click()]);
  return readFile(await download.path(), "utf8");
}

async function turn(app: Phiscope) {
  const body = app.page.locator("[data-page]");
  const page = Number(await body.getAttribute("data-page"));
  await app.button("Next page").click();
  await expect(body).toHaveAttribute("data-page", String(page + 1));
}

/** Fills the form in as a student does, and has it marked. `answer` is as a hand-in stores it. */
async function answer(app: Phiscope, answer, mark = "right") {
  const form = exercise(app);
  await expect(form).toBeVisible();
  for (const box of answer.blocks ? await form.getByRole("checkbox").all() : []) {
    await box.setChecked(answer.blocks.includes((await box.locator("..").innerText()).trim()));
  }
  for (const [pred, value] of answer.entries ?? []) {
    await form.getByRole("combobox", { name: `From ${pred}`, exact: true }).selectOption(value);
  }
  if (answer.rule) {
    await form.getByRole("combobox", { name: "Rule" }).selectOption(answer.rule.rule);
    await form.getByRole("combobox", { name: "Where" }).selectOption(answer.rule.place);
  }
  if (answer.value) await form.getByRole("textbox").fill(answer.value);
  if (answer.function) await app.paste(answer.function, form.getByRole("textbox"));
  if (answer.choice) await form.getByRole("radio", { name: answer.choice.replaceAll("`", ""), exact: true }).check();
  for (const { rule, place } of answer.steps ?? []) {
    const step = Number(await app.card.getAttribute("data-step"));
    const offers = app.page.locator(`[aria-busy=false] [data-offer=${rule}]`);
    await offers.filter({ has: app.page.locator(`code:text-is("${place}")`).or(app.page.locator("code:empty")) }).first().click();
    await app.button("Apply").click();
    await app.expectStep(step + 1);
    await expect(form.getByRole("listitem").last()).toContainText(await app.card.getByRole("heading").first().innerText());
  }
  await app.button("Check my answer").click();
  await expect(form).toHaveAttribute("data-mark", mark);
}

// frontend/src/tests/lessons.rs goes through all of them.
test("a built-in lesson can be finished", async ({ app, page }) => {
  const answers = JSON.parse(await read("tests/answers/phis.json"));
  const [opening, ...pages] = (await read("lessons/phis.md")).split("\n## ");
  const count = answers.length;
  await app.visit("#lesson=phis");
  for (const text of [opening, ...pages]) {
    await expect(heading(app)).toHaveText(text.split("\n")[0].replace("# ", "").replaceAll("`", ""));
    const rule = /^step = "([a-z-]+)@/m.exec(text)?.[1];
    if (rule) await expect(app.card).toHaveAttribute("data-rule", rule);
    if (text.includes("toml exercise")) await answer(app, answers.shift());
    await expect(app.alert).toHaveCount(0);
    await turn(app);
  }
  await expect(pane(app)).toContainText(`${count} of ${count} right`);
  await app.button("Lessons").click();
  await expect(page.locator(".built-in", { hasText: "Done" })).toHaveCount(1);
});

const QUIZ = `# Quiz

\`\`\`c program
int f(int a, int b) {
  int m = 0;
  if (a > b) m = a / b;
  return m + 1;
}
\`\`\`
` + [
  'kind = "phi-blocks"\nvariable = "m"\nexplanation = "Two stores *meet*."',
  'kind = "frontier"\nblock = "if.then"',
  'kind = "phi-entries"\nvariable = "m"\nblock = "if.end"',
  'kind = "next-rule"',
  'kind = "result"\narguments = [9, 2]',
  'kind = "write"\nwithout = ["alloca"]',
  'kind = "choice"\noptions = [{ text = "Yes", why = "It is.", right = true }, { text = "No", why = "Look again." }]',
].map((keys, index) => `\n## Question ${index + 1}\n\n\`\`\`toml exercise\n${keys}\n\`\`\`\n`).join("") + `
## Question 8

\`\`\`llvm program
define void @g() {
a:
  br label %b
b:
  br label %c
c:
  ret void
}
\`\`\`

\`\`\`toml exercise
kind = "smallest"
\`\`\`
`;

const rewritten = (last: string) => ({
  function: `define i32 @f(i32 %a, i32 %b) {\ne:\n%c = icmp sgt i32 %a, %b\nbr i1 %c, label %t, label %z\nt:\n%q = sdiv i32 %a, %b\n%r = add i32 %q, 1\nret i32 %r\nz:\nret i32 ${last}\n}`,
});

test("every kind is marked wrong with a reason, then right, and is marked again when handed in", async ({ app, page, browser }) => {
  test.slow();
  await app.visit();
  await openFile(app, "Quiz.MD", QUIZ);
  const merge = (place: string) => ({ steps: [{ rule: "merge-blocks", place }] });
  const attempts = [
    [{ blocks: ["%if.then"] }, "only from %entry", { blocks: ["%if.end"] }],
    [{ blocks: [] }, "missing 1 block", { blocks: ["%if.end"] }],
    [{ entries: [["%entry", "%div"], ["%if.then", "%div"]] }, "defined in %if.then", { entries: [["%entry", "0"]] }],
    [{ rule: { rule: "place-phis", place: "%m" } }, "another rewrite first", { rule: { rule: "forward-single-store", place: "%a.addr" } }],
    [{ value: "4" }, "function returns %add", { value: "5" }],
    [rewritten("0"), "returns 1", rewritten("1")],
    [{ choice: "No" }, "Look again.", { choice: "Yes" }],
    [merge("%b"), "still 2 blocks", merge("%c")],
  ];
  for (const [index, [wrong, reason, right]] of attempts.entries()) {
    await answer(app, wrong, "wrong");
    await expect(exercise(app)).toContainText(reason);
    if (index % 2) await expectAccessible(page);
    // One is left wrong, for the report.
    if (index !== 4) await answer(app, right);
    // Looking back over checked steps leaves them as they are.
    if (index === 7) await app.button("Previous step").click();
    await turn(app);
  }
  await page.reload();
  await expect(pane(app)).toContainText("7 of 8 right");
  await page.getByRole("textbox", { name: "Your name" }).fill("<b>Student</b>");
  const file = await saved(app, "Save my answers");
  await app.button("Copy a link to them").click();
  const link = await pane(app).getByRole("textbox", { name: "Link" }).inputValue();
  await expectAccessible(page);

  const instructor = await (await browser.newContext({ serviceWorkers: "block" })).newPage();
  await instructor.goto(link);
  await expect(instructor.locator(".lesson")).toContainText("The answers of <b>Student</b>");
  await expect(instructor.locator(".lesson")).toContainText("7 of 8 right");
  await instructor.getByRole("button", { name: "Question 5" }).click();
  await expect(instructor.locator(".exercise")).toHaveAttribute("data-mark", "wrong");
  await expect(instructor.getByRole("textbox", { name: "It returns" })).toBeDisabled();
  expect(await instructor.evaluate(() => Object.keys(localStorage).filter((key) => key.includes("answer")))).toEqual([]);
  await instructor.close();

  await openFile(app, "answers.phiscope", file.replace('{"choice":"Yes"}', '{"choice":"No"}'));
  await expect(pane(app)).toContainText("6 of 8 right");
});

test("blocks are picked in the graph, and an answer outlasts a reload", async ({ app, page }) => {
  await app.visit();
  await openFile(app, "quiz.md", QUIZ);
  await expect(exercise(app)).toBeVisible();
  for (const block of ["entry", "if.end", "entry"]) await app.tap(app.block(block));
  await expect(page.locator(".graph").getByText("your pick")).toHaveCount(1);
  await expect(app.tab("Watch")).toHaveAttribute("aria-selected", "true");
  await page.reload();
  await expect(exercise(app).getByRole("checkbox", { checked: true })).toHaveAccessibleName("%if.end");
  await app.button("Check my answer").click();
  await expect(exercise(app)).toContainText("Two stores meet.");
  await page.reload();
  await expect(exercise(app)).toHaveAttribute("data-mark", "right");
});

// Students have progress stored like this. Never change it; add more for each new format.
test("stored progress opens", async ({ app, page }) => {
  await page.addInitScript(() => {
    localStorage.setItem("phiscope.lesson.phis", '{"page":6,"right":1,"of":2}');
    localStorage.setItem("phiscope.answer.4f4d227b172f8484", '{"answer":{"value":"8"},"right":true}');
  });
  await app.visit();
  await fromMenu(app, /What a phi is 1 of 2/);
  await expect(exercise(app)).toHaveAttribute("data-mark", "right");
  await expect(page).toHaveURL(/#lesson=phis$/);
});

test("a question about a walkthrough keeps the frame of the page before it on the graph", async ({ app, page }) => {
  await app.visit("#lesson=dead-code");
  for (let turns = 0; turns < 3; turns++) await turn(app);
  const roots = page.locator(".annotations .tag", { hasText: "root" });
  await expect(roots).toHaveCount(2);
  await turn(app);
  await answer(app, { choice: "%total.0" });
  await expect(roots).toHaveCount(2);
});

test("a stored hand-in opens, and is marked", async ({ app }) => {
  await app.visit((await fixture("links/v2-hand-in.txt")).trim());
  await expect(pane(app)).toContainText("The answers of A student");
  await expect(pane(app)).toContainText("1 of 2 right");
});

test("the text drives the stepper, and the stepper the text", async ({ app, page }) => {
  await app.visit("#lesson=phis");
  await expect(app.phis).toHaveCount(0);
  await app.press("ArrowRight");
  await expect(heading(app)).toHaveText("One name for two values");
  await expect(app.phis).toHaveCount(1);
  await app.button("the step before").click();
  await expect(app.card).toHaveAttribute("data-rule", "forward-single-store");
  await expect(heading(app)).toHaveText("One name for two values");
  await app.button("Back to this page’s graph").click();
  await expect(app.card).toHaveAttribute("data-rule", "place-phis");
  await app.press("PageDown");
  await expect(app.tab("Run")).toHaveAttribute("aria-selected", "true");
  await expectAccessible(page);

  const link = await app.share();
  expect(link.length).toBeLessThan(1000);
  await page.goto("about:blank");
  await page.goto(link.replace("#", "?embed#"));
  await expect(heading(app)).toHaveText("The edge decides");
  // The page's run appears after its heading, and is dimmed while it is worked out.
  await expect(page.locator(".run-tab .answer").first()).toBeVisible();
  await expectAccessible(page);
  const entries = await page.evaluate(() => history.length);
  while (await app.button("Next page").isEnabled()) await turn(app);
  await app.button(/Next lesson/).click();
  await expect(heading(app)).toContainText("Dominance");
  expect(await page.evaluate(() => history.length)).toBe(entries);
  await page.goto(app.site + "#lesson=none");
  await expect(app.alert).toContainText("no lesson called “none”");
});

test("a player shows the walkthrough that a page points at", async ({ app, page }) => {
  await app.visit("?embed#lesson=building-ssa");
  await turn(app);
  await turn(app);
  await expect(page.locator(".walk")).toContainText("Move 3");
  await expect(app.block("if.end")).toContainText("?");
});

test("any program can be practised on", async ({ app }) => {
  await app.visit(fragmentOf({ source: await fixture("student.ll"), pipeline: "mem2reg,simplifycfg", function: "count_down" }));
  await fromMenu(app, /Practise on @count_down/);
  for (const title of [/frontier/, /Place the phis/, /Fill in the phi/]) {
    await expect(heading(app)).toHaveText(title);
    await expect(exercise(app)).toBeVisible();
    await turn(app);
  }
});

test("a function that was just pasted is the one that is practised on", async ({ app }) => {
  await app.visit();
  await app.paste("int mine(int a) {\n  int m = 0;\n  if (a) m = 7;\n  return m;\n}\n");
  await expect(app.picker).toHaveValue("mine");
  await expect(app.card).toContainText("@mine");
  await fromMenu(app, /Practise on @mine/);
  await expect(heading(app)).toHaveText(/frontier/);
  await app.tap(app.block("if.end"));
  await expect(exercise(app).getByRole("checkbox", { checked: true })).toHaveAccessibleName("%if.end");
  await app.button("Check my answer").click();
  await expect(exercise(app)).toHaveAttribute("data-mark", "right");
  await app.button("Edit a copy").click();
  await expect(markdown(app)).toHaveValue(/function = "mine"/);
  await expect(pane(app).getByRole("status")).toContainText("Every page refers to a step that exists");
});

/** Opens the lesson on phis at its last exercise, whose answer is 8. */
async function openAtResult(app: Phiscope) {
  await app.page.addInitScript(() => (localStorage["phiscope.lesson.phis"] ??= '{"page":6,"right":0,"of":2}'));
  await app.visit("#lesson=phis");
}

test("the Lessons menu counts as the Marks page does", async ({ app, page }) => {
  const expectMenu = async (standing: string) => {
    await app.button("Lessons").click();
    await expect(page.locator(".standing")).toHaveText(standing);
    await app.press("Escape");
  };
  await openAtResult(app);
  await exercise(app).getByRole("textbox").fill("8");
  await expectMenu("0 of 2, 1 not checked");
  await turn(app);
  await turn(app);
  await expect(pane(app)).toContainText("1 of 2 right");
  await expectMenu("1 of 2");
});

test("answers in a copy of a lesson, or in its preview, leave the lesson's own alone", async ({ app, page }) => {
  await openAtResult(app);
  await answer(app, { value: "8" });
  await app.button("Edit a copy").click();
  const copy = await markdown(app).inputValue();
  await app.button("Preview").click();
  await answer(app, { value: "1" }, "wrong");
  await page.reload();
  await expect(exercise(app).getByRole("textbox")).toHaveValue("1");
  await answer(app, { value: "2" }, "wrong");

  await openFile(app, "copy.md", copy);
  await expect(page.locator("[data-page]")).toHaveAttribute("data-page", "1");
  for (let page = 0; page < 6; page++) await turn(app);
  await answer(app, { value: "3" }, "wrong");

  await fromMenu(app, /What a phi is 1 of 2/);
  await expect(exercise(app).getByRole("textbox")).toHaveValue("8");
  await expect(exercise(app)).toHaveAttribute("data-mark", "right");
});

for (const start of ["Write a lesson", "Edit a copy"]) {
  test(`after ${start}, a fix in the source reaches the lesson, and another program does not`, async ({ app, page }) => {
    await app.visit();
    if (start === "Edit a copy") await openFile(app, "quiz.md", QUIZ);
    else await app.button("Lessons").click();
    await app.button(new RegExp(start)).click();
    await expect(markdown(app)).toBeVisible();
    await app.button("Source").click();
    await app.editor.click();
    await app.press("ControlOrMeta+End", "ArrowUp", "ArrowUp", "End", "ArrowLeft");
    await page.keyboard.type(" + 42");
    await expect(page.locator("[data-block]").last()).toContainText("42");
    await page.reload();
    await expect(markdown(app)).toHaveValue(/return [^;]+ \+ 42;/);
    await app.button("Source").click();
    await app.paste("int another(void) { return 0; }");
    await expect(app.picker).toHaveValue("another");
    await app.button("Source").click();
    await expect(markdown(app)).not.toHaveValue(/another/);
    await app.button("Preview").click();
    await expect(page.locator("[data-block]").last()).toContainText("42");
  });
}

test("an exercise whose checker did not arrive can be set again", async ({ app, context }) => {
  await context.route("**/exercises_bg.wasm", (route) => route.abort());
  await openAtResult(app);
  await expect(pane(app).getByRole("alert")).toContainText("could not be downloaded");
  await context.unroute("**/exercises_bg.wasm");
  await pane(app).getByRole("button", { name: "Try again" }).click();
  await answer(app, { value: "8" });
});

test("steps by hand add to a stored answer, and are stored, before the checker has arrived", async ({ app, page, context }) => {
  const quiz = QUIZ.replace(/```c program[^]*## Question 8/, "");
  await app.visit();
  await openFile(app, "quiz.md", quiz);
  await answer(app, { steps: [{ rule: "merge-blocks", place: "%b" }] }, "wrong");

  // The download never ends.
  await context.route("**/exercises_bg.wasm", () => {});
  await visitAgainWith(app, quiz);
  await app.expectStep(1);
  await page.locator("[aria-busy=false] [data-offer=merge-blocks]").click();
  await app.button("Apply").click();
  await app.expectStep(2);
  await expect(pane(app)).toContainText("Preparing the exercise…");
  await turn(app);

  await context.unroute("**/exercises_bg.wasm");
  await visitAgainWith(app, quiz);
  await answer(app, {});
  await expect(exercise(app)).toContainText("1 block in 2 steps");
});

test("an instructor writes a lesson, previews it, and reopens it from a link, a file and the drafts", async ({ app, page, context }) => {
  await app.open();
  await app.button("Lessons").click();
  await expectAccessible(page);
  await app.button(/Write a lesson/).click();
  await expect(markdown(app)).toBeFocused();
  await page.keyboard.type("Hello <img src=x> ![pic](https://example.org/a.png) [run](javascript:alert(1))");
  await app.button("Add a question").click();
  await expectAccessible(page);
  await app.button(/Place the phis for %gap/).click();
  await app.button("Next step").click();
  await app.expectStep(1);
  const rule = await app.card.getAttribute("data-rule");
  await app.button("Add a note").click();
  await expect(markdown(app)).toBeFocused();
  await page.keyboard.type("The **first** step.");
  await app.button("Preview").click();
  await expect(pane(app).locator("strong")).toHaveText("first");
  await expect(app.card).toHaveAttribute("data-rule", rule);

  await app.button("Edit").click();
  const text = await markdown(app).inputValue();
  expect(text.match(/llvm program/g)).toHaveLength(1);
  await markdown(app).fill(text.replaceAll("%gap", "%span"));
  await expect(app.block("entry")).toContainText("%span");
  await markdown(app).fill(text);
  await expect(app.block("entry")).toContainText("%gap");
  await markdown(app).fill(text.replace(rule, "merge-blocks"));
  await expect(pane(app).getByRole("status")).toContainText(`the nearest is ${rule}`);
  await expect(app.button("Copy its link")).toBeDisabled();
  await markdown(app).fill(text.replace("ret i32", "ret i33"));
  await expect(pane(app).getByRole("status")).toContainText("of the program");
  await markdown(app).fill(text.replace("kind =", "knid ="));
  await expect(pane(app).getByRole("status")).toContainText("unknown field `knid`");
  await page.reload();
  await expect(markdown(app)).toHaveValue(/knid/);
  await markdown(app).fill(text);
  await app.button("Copy its link").click();
  const link = await pane(app).getByRole("textbox", { name: "Link" }).inputValue();
  expect(await saved(app, "Save as a file")).toBe(text);

  const student = await context.newPage();
  await student.goto(link);
  await expect(student.locator(".lesson-body")).toContainText("Hello <img src=x> pic run");
  await expect(student.locator(".lesson-body :is(img, a)")).toHaveCount(0);
  await student.close();

  await app.visit();
  await openFile(app, "mine.md", text);
  await turn(app);
  await expect(exercise(app)).toContainText("need a phi for %gap");
  await app.button("Close the lesson").click();
  await app.button("Lessons").click();
  await page.locator(".draft .item", { hasText: "My lesson" }).first().click();
  await expect(markdown(app)).toHaveValue(text);
});

test("an author is warned of a size that may be out of reach, and can still share the lesson", async ({ app }) => {
  await app.visit();
  await openFile(app, "quiz.md", QUIZ.replace('kind = "next-rule"', 'kind = "smallest"\nmax-blocks = 1'));
  await app.button("Edit a copy").click();
  await expect(pane(app).getByRole("status")).toContainText(/Line \d+: a search reduced the graph to 3 blocks, but not to 1/);
  await expect(app.button("Copy its link")).toBeEnabled();
});

test("one worker lowers a lesson's C, for the graph and for marking", async ({ app, page }) => {
  await page.addInitScript(() => {
    window.lowered = [];
    window.Worker = class extends Worker {
      constructor(url, options) {
        super(url, options);
        this.module = options.name;
      }
      postMessage(message) {
        if (this.module === "c") window.lowered.push(message[1]);
        super.postMessage(message);
      }
    };
  });
  await app.visit();
  await openFile(app, "quiz.md", QUIZ);
  await answer(app, { blocks: ["%if.end"] });
  expect(await page.evaluate(() => window.lowered.filter((text) => text?.includes("int f(")))).toHaveLength(1);
});

test("a lesson that cannot be read opens at its fault, and a bad file says why", async ({ app }) => {
  await app.visit();
  await openFile(app, "bad.md", QUIZ.replace('"frontier"', '"border"'));
  await expect(pane(app).getByRole("status")).toContainText(/Line 22: unknown variant `border`/);
  await openFile(app, "cut.phiscope", '{"phiscope":2,"link":{"sou');
  await expect(app.alert).toContainText("cut.phiscope is cut off");
});

test("a link that is too long offers the function alone, or a file", async ({ app, page }) => {
  const noise = Array.from({ length: 400 }, (_, n) => `define i32 @f${n}() { ret i32 ${(n * 2654435761) % 1e9} }`);
  const source = `${await fixture("student.ll")}\n${noise.join("\n")}`;
  await app.visit(fragmentOf({ source, pipeline: "mem2reg", function: "count_down" }));
  await app.press("End");
  const last = await app.lastStep();
  await app.button("Share").click();
  await expect(page.getByText("chat tools may cut it off")).toBeVisible();
  const file = await saved(app, "Save as a file");
  await app.button("Share just this function").click();
  const link = await page.getByRole("textbox", { name: "Link to just this function" }).inputValue();
  expect(link.length).toBeLessThan(1500);
  await expectAccessible(page);

  await page.goto("about:blank");
  await page.goto(link);
  await app.expectStep(last);
  await expect(app.picker.locator("option")).toHaveText(["count_down"]);
  await openFile(app, "count_down.phiscope", file);
  await expect(page.locator("input[role=combobox]")).toHaveValue("count_down");
  await app.expectStep(last);
  await app.picker.fill("f399");
  await app.press("Enter");
  await expect(app.card).toContainText("@f399");
});

test("a link restores the walkthrough, and the tab with its selection", async ({ app, page }) => {
  const link = { source: await fixture("student.ll"), pipeline: "mem2reg", function: "count_down" };
  await app.visit(fragmentOf({ ...link, step: { rule: "place-phis", place: "%2", index: 1 } }));
  const reopen = async () => {
    const url = await app.share();
    await page.goto("about:blank");
    await page.goto(url);
  };
  await app.button("Walk through it").click();
  await expect(page.locator(".walk")).toBeVisible();
  await app.press("ArrowRight", "ArrowRight");
  await reopen();
  await expect(page.locator(".walk")).toBeVisible();
  await expect(page.getByRole("slider", { name: "Step" })).toHaveValue("2");

  await app.visit(fragmentOf({ ...link, step: { rule: "place-phis", place: "%2", index: 1 } }));
  await app.openTool("Analyse");
  await app.tap(app.phis.first());
  await reopen();
  await expect(app.panel).toContainText("Why is");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });

  test("the lesson and the steps take turns", async ({ app, page }) => {
    await app.visit("#lesson=phis");
    await app.button("Next page").tap();
    await expect(app.phis).toHaveCount(1);
    await expectAccessible(page);
    await app.button("Tools").tap();
    await expect(app.card).toBeVisible();
    await app.button("Lesson").tap();
    await expect(heading(app)).toBeVisible();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  });
});
