// Writes prompts for the server, as text with its markers spelled out.
import { fitContext, moveFrame, newFrame, partsOf, type Frame } from "../../prompt/frame";
import { ESTIMATE } from "../../prompt/ruler";
import { COMMAND_SIZE, SERVER_SIZE, windowLimits, withinCache } from "../../prompt/size";
import type { Prompt, WarmRequest } from "../../protocol/backend";
import type { ServerInfo } from "./discovery";
import type { MarkerGuard } from "./markerGuard";

export class PromptWriter {
  frame: Frame | undefined;

  constructor(
    private readonly info: ServerInfo,
    private readonly guard: MarkerGuard,
  ) {}

  /** Only warming renews the passages: they come first, so a change makes the server prefill the whole prompt again. */
  forCompletion({ prompt, pinnedSize, owner }: WarmRequest, signal: AbortSignal, isWarming = false): Promise<string> {
    const size = withinCache(pinnedSize ?? SERVER_SIZE, this.info.contextTokens * TRUSTED_SHARE);
    const own = this.frame?.owner === owner ? this.frame : undefined;
    const held = own && moveFrame(own, prompt, windowLimits(size, size, false).usable, ESTIMATE);
    const renewed =
      held && isWarming ? { ...held, context: fitContext(prompt.context, size.contextTokens, ESTIMATE) } : held;
    this.frame = renewed ?? { ...newFrame(prompt, size, ESTIMATE), owner };
    return this.write(this.frame, prompt, signal);
  }

  forFill(document: Prompt, signal: AbortSignal): Promise<string> {
    const size = withinCache(COMMAND_SIZE, this.info.contextTokens * TRUSTED_SHARE);
    return this.write(newFrame(document, size, ESTIMATE), document, signal);
  }

  private async write(frame: Frame, prompt: Prompt, signal: AbortSignal): Promise<string> {
    const { layout } = this.info;
    const { markers } = layout;
    // SentencePiece adds a space after a marker, which would deepen the indentation. So the line break moves to just
    // after the marker, where the space before it does no harm.
    const movesLineBreak = markers.middle?.startsWith("▁") && frame.window.endsWith("\n");
    const parts = movesLineBreak
      ? partsOf(
          { ...frame, window: frame.window.slice(0, -1) },
          { ...prompt, typed: `\n${prompt.typed}` },
          layout,
          ESTIMATE,
        )
      : partsOf(frame, prompt, layout, ESTIMATE);
    // The texts are guarded in one go and as the server will see them, since two may spell a marker between them.
    const boundary = `\n${crypto.randomUUID()}\n`;
    const joined = parts.map((part) => (typeof part === "string" ? part : boundary)).join("");
    const texts = (await this.guard.defuse(joined, signal)).split(boundary);
    const names = parts.flatMap((part) => (typeof part === "string" ? [] : part.marker));
    return texts.map((text, i) => text + (names[i] ? markers[names[i]] : "")).join("");
  }
}

/** The share of the server's context that prompts are sized for, since their tokens are only estimated. */
const TRUSTED_SHARE = 0.8;
