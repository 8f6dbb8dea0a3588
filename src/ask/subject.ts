// The code that a conversation is about: where it is now, and where an answer's code would go.
import { CONFLICT, placementOf, type Commands, type Proposal, type SpanDestination } from "../commands/commands";
import type { Span } from "../protocol/edits";
import { badInput } from "../protocol/problem";
import { isBlank } from "../text/indentation";
import { linesAround } from "../text/lines";
import type { Document } from "../workspace/document";
import { restatesLines, withoutNeighbours } from "./reach";
import type { Topic } from "./request";

/** The code's whole lines at one moment: when a question was asked, or when an answer had been applied. */
export interface CodeVersion {
  readonly lines: SpanDestination;
  readonly isApplied: boolean;
}

export class CodeInQuestion {
  /**
   * The oldest first. Each version knows whether the document still holds its text, so an undo revives an earlier
   * version.
   */
  private readonly versions: CodeVersion[] = [];
  /** What stands before and after the selection on its lines. */
  private readonly lead: string;
  private readonly trail: string;
  private review: { readonly code: string; readonly proposal: Proposal } | undefined;

  constructor(
    private readonly commands: Commands,
    private readonly document: Document,
    selected: Span,
  ) {
    const lines = this.addVersion(selected, false).lines.spanIfThere() ?? selected;
    this.lead = document.slice(lines.start, Math.max(lines.start, selected.start));
    this.trail = document.slice(Math.min(lines.end, selected.end), lines.end);
  }

  /** Undefined once the code has been deleted or replaced, which need not end the conversation. */
  get span(): Span | undefined {
    const { versions } = this;
    return (versions.findLast(({ lines }) => !lines.isOutdated) ?? versions.at(-1))?.lines.spanIfThere();
  }

  /** The code as a question shows it to the model now. Undefined if it is gone. */
  look(): { topic: Topic; version: CodeVersion } | undefined {
    const { span } = this;
    if (!span) return undefined;
    const version = this.addVersion(span, false);
    const { selection } = version.lines;
    const part = this.selectedPartOf(span);
    const partText = part && this.document.slice(part.start, part.end).trim();
    const topic = {
      ...selection,
      code: placementOf(selection).code,
      part: partText?.includes("\n") ? undefined : partText,
    };
    return { topic, version };
  }

  /** `seen` is the version that the answer was written for. Throws if the user has changed the code since. */
  propose(code: string, seen: CodeVersion | undefined): Proposal {
    const { review, versions } = this;
    // A double click asks twice.
    if (review?.code === code && review.proposal.state.kind !== "over") return review.proposal;
    const since = seen ? versions.slice(versions.indexOf(seen)) : [];
    const unchanged = since.findLast((version) => (version === seen || version.isApplied) && !version.lines.isOutdated);
    const lines = unchanged?.lines.spanIfThere();
    if (!lines) throw badInput(`${CONFLICT} Nothing was overwritten.`, "Undo that, ask again, or copy the code.");
    review?.proposal.discard();
    const proposal = this.offer(code, lines);
    proposal.on("applied", ({ span, text }) => {
      if (span) this.addVersion({ start: span.start, end: span.start + text.length }, true);
    });
    this.review = { code, proposal };
    return proposal;
  }

  private offer(code: string, lines: Span): Proposal {
    const { commands, document, lead, trail } = this;
    const part = this.selectedPartOf(lines);
    const before = document.slice(0, lines.start);
    const own = withoutNeighbours(code, before, document.slice(lines.start, lines.end), document.slice(lines.end));
    if (part && !restatesLines(own, { lead, part: document.slice(part.start, part.end), trail }))
      return commands.offer(this.withoutTrail(code), commands.destinationAt(document, part));
    return commands.offer(own, commands.destinationAt(document, lines));
  }

  private addVersion(span: Span, isApplied: boolean): CodeVersion {
    const lines = this.commands.destinationAt(this.document, linesAround(this.document.slice(0), span));
    const version = { lines, isApplied };
    this.versions.push(version);
    return version;
  }

  /** Undefined if whole lines were selected, or if the text around the selection has changed. */
  private selectedPartOf({ start, end }: Span): Span | undefined {
    const { lead, trail } = this;
    const text = this.document.slice(start, end);
    const isStillAround = text.startsWith(lead) && text.endsWith(trail) && text.length > lead.length + trail.length;
    return isStillAround && !isBlank(lead + trail)
      ? { start: start + lead.length, end: end - trail.length }
      : undefined;
  }

  /** An expression is often written as a statement, whose semicolon the line has already. */
  private withoutTrail(code: string): string {
    return isBlank(this.trail) ? code : code.trimEnd().replace(/;$/, "");
  }
}
