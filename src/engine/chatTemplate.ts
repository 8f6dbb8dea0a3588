// Renders a request with the model's own chat template. Only the template's own text can hold control tokens.
import { JinjaTemplateChatWrapper, type ChatHistoryItem, type LlamaModel } from "node-llama-cpp";
import type { ChatTemplate } from "../decoding/promptEncoder";
import type { Vocabulary } from "../decoding/tokens";
import { messageOf, Problem } from "../protocol/problem";

export function chatTemplateOf(model: LlamaModel, name: string, vocabulary: Vocabulary): ChatTemplate {
  let wrapper: JinjaTemplateChatWrapper | undefined;
  return ({ system, earlier = [], user }) => {
    wrapper ??= wrapperFor(model, name);
    const { contextText } = wrapper.generateContextState({
      chatHistory: [
        { type: "system", text: system },
        ...earlier.flatMap((exchange): ChatHistoryItem[] => [
          { type: "user", text: exchange.user },
          { type: "model", response: [exchange.answer] },
        ]),
        { type: "user", text: user },
        { type: "model", response: [] },
      ],
    });
    return contextText.values.flatMap((part) =>
      typeof part === "string" ? vocabulary.tokenize(part) : part.tokenize(model.tokenizer),
    );
  };
}

function wrapperFor(model: LlamaModel, name: string): JinjaTemplateChatWrapper {
  const template = model.fileInfo.metadata.tokenizer.chat_template;
  try {
    if (!template) throw new Error("the file has none");
    return new JinjaTemplateChatWrapper({ template, tokenizer: model.tokenizer, reasoning: false });
  } catch (cause) {
    const message = `The chat template of ${name} cannot be used: ${messageOf(cause)}.`;
    const remedy = 'Choose an instruct model, or set the instruct model to "none".';
    throw new Problem(message, { code: "model-unsupported", remedy, cause });
  }
}
