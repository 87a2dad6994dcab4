import { describe, expect, test } from "vitest";
import type { Image, Message } from "../../server/models/conversation.ts";
import { fails, says } from "../model/index.ts";
import { answered, apis, assistant, connected, image, png, user } from "./support.ts";

const files = { "a.png": png("a"), "b.png": png("b"), "c.png": png("c"), "bad.png": "not a picture" };
const [a, b, c, bad] = [image("a.png"), image("b.png"), image("c.png"), image("bad.png")];
const profile = { vision: true };
const looked = (...results: Image[][]): Message[] => [
  assistant({ calls: results.map((_, n) => ({ id: `call${n}`, name: "read", arguments: "{}" })) }),
  ...results.map((images, n): Message => ({ role: "tool", callId: `call${n}`, text: "seen", failed: false, images })),
];

describe.each(apis)("%s", (api) => {
  test("images arrive from the user and from tools, in order, and a missing one becomes a note", async () => {
    await using box = await connected({ api, files, profile, model: says("ok") });
    await box.ask([user("", [a]), ...looked([b], [], [c, image("gone.png")])]);
    const [request] = box.model.requests;
    expect(request?.images).toEqual([png("a"), png("b"), png("c")]);
    expect(request?.toolResults).toEqual(["seen", "seen", "seen\n[An image was left out: its file is gone.]"]);
  });

  test("a model without vision gets notes, and the user is told once", async () => {
    await using box = await connected({ api, files, model: says("ok") });
    box.model.configure({ vision: false });
    const messages = [user("look", [a])];
    await box.ask([...messages, ...answered(await box.ask(messages)), user("well?")]);
    expect(box.model.requests[1]?.userTexts[0]).toBe("look\n[An image was left out: this model cannot see images.]");
    expect(box.warnings).toEqual([{ code: "image_left_out", message: expect.stringContaining("vision") }]);
    expect(box.model.refusals).toEqual([]);
  });

  test("a refused image is left out from then on, after a resume too, and the others stay", async () => {
    await using box = await connected({ api, files, profile, model: says("ok") });
    const messages = [user("look", [a]), ...looked([bad])];
    messages.push(...answered(await box.ask(messages)), user("and this", [b]));
    expect(box.model.requests[1]?.toolResults).toEqual([
      "seen\n[An image was left out: the model service refused it.]",
    ]);
    await box.connect();
    await box.ask(JSON.parse(JSON.stringify(messages)));
    expect(box.model.requests[2]?.images).toEqual([png("a"), png("b")]);
    expect([box.model.refusals.length, box.warnings.length]).toEqual([1, 1]);
  });

  test("a service that takes no images gets none, and one that finds them too many keeps the latest", async () => {
    await using box = await connected({ api, files, profile, model: [fails(413), says("ok"), says("ok")] });
    const messages = [user("look", [a]), ...looked([b])];
    await box.ask(messages);
    expect(box.model.requests[1]?.images).toEqual([png("b")]);
    box.model.configure({ vision: false });
    expect(await box.ask(messages)).toMatchObject({ text: "ok", refused: { images: ["b.png", "a.png"] } });
  });
});

test("a failure that is not about images costs none", async () => {
  const model = [
    fails(429, "Too many images per minute"),
    fails(503, "Pulling the container image"),
    fails(400, "Unknown parameter"),
  ];
  await using box = await connected({ files, profile, model });
  for (const _ of model) await box.failure([user("look", [a])]);
  expect(box.model.requests.map(({ images }) => images.length)).toEqual([1, 1, 1]);
});
