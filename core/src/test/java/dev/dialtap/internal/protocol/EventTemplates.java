package dev.dialtap.internal.protocol;

import dev.dialtap.api.LlmApi;
import java.util.List;
import java.util.stream.Stream;

/** Events of each API. In them $ is text, ^ is spaces, ~ counts up, and # is a small number that changes now and then. */
final class EventTemplates {
    private static final List<String> CHAT = List.of(
            "{'id':'c#','created':#,'choices':[{'index':0,'delta':{'content':'$'},'finish_reason':null}],'obfuscation':'$'}",
            "{'choices':[{'index':#,'delta':{'role':'assistant','content':'','reasoning_content':'$'}}],'usage':null}",
            "{'choices':[{'delta':{'tool_calls':[{'index':#,'function':{'arguments':'$'}}]}}],'p':'$'}",
            "{'choices':[{'delta':{'tool_calls':[{'id':'t#','function':{'name':'f','arguments':'$'}}]}}]}",
            "{'choices':[{'delta':{'tool_calls':[{'function':{'name':'f','arguments':'$'}}]}}]}",
            "{'choices':[{'delta':{'reasoning':'$','reasoning_details':[{'index':0,'text':'$'}]}}]}",
            "{'choices':[{'delta':{'content':[{'type':'text','text':'$'}]}}]}",
            "{'choices':[{'delta':{'refusal':'$'},'logprobs':{'refusal':[{'token':'t'}]}}]}",
            "{'choices':[{'delta':{'content':'$'},'finish_reason':'stop'}],'usage':{'completion_tokens':~}}",
            "{'choices':[{'delta':{'content':'$'}}],'error':{'code':#}}");
    private static final List<String> RESPONSES = List.of(
            "{'type':'response.created','response':{'id':'r#','status':'in_progress','output':[]}}",
            "{'type':'response.output_item.added','output_index':#,'item':{'type':'message','content':[]}}",
            "{'type':'response.output_text.delta','sequence_number':~,'output_index':#,'content_index':0,'delta':'$','obfuscation':'$'}",
            "{'type':'response.function_call_arguments.delta','delta':'$','output_index':#,'sequence_number':~}",
            "{'type':'response.reasoning_summary_text.delta','summary_index':#,'delta':'$'}",
            "{'type':'response.audio.delta','delta':'$','sequence_number':~}",
            "{'type':'response.completed','response':{'output':[],'usage':{'input_tokens':~}}}");
    private static final List<String> MESSAGES = List.of(
            "{'type':'message_start','message':{'id':'m#','content':[],'usage':{'input_tokens':~}}}",
            "{'type':'content_block_start','index':#,'content_block':{'type':'text','text':'$'}}",
            "{'type':'content_block_delta','index':#,'delta':{'type':'text_delta','text':'$'}^}",
            "{'type':'content_block_delta','index':#,'delta':{'type':'thinking_delta','thinking':'$'}^}",
            "{'type':'content_block_delta','index':#,'delta':{'type':'input_json_delta','partial_json':'$'}}",
            "{'type':'message_delta','delta':{'stop_reason':'end_turn'},'usage':{'output_tokens':~}}");
    private static final List<String> GEMINI = List.of(
            "{'candidates':[{'content':{'role':'model','parts':[{'text':'$'}]}}],'responseId':'g#'}",
            "{'candidates':[{'index':#,'content':{'parts':[{'text':'$','thought':true}]}}],'usageMetadata':{'trafficType':#}}",
            "{'candidates':[{'content':{'parts':[{'text':'$'},{'functionCall':{'name':'f','args':{'a':'$'}}}]}}]}",
            "{'candidates':[{'content':{'parts':[{'text':'$','thoughtSignature':'s#'}]},'groundingMetadata':{'webSearchQueries':['q#']}}]}",
            "{'candidates':[{'content':{'parts':[{'text':'$'}]},'finishReason':#}],'usageMetadata':{'promptTokenCount':~,'totalTokenCount':~}}",
            "{'promptFeedback':{'blockReason':'SAFETY'}}",
            "{'error':{'code':#,'status':'UNAVAILABLE','message':'$'}}");
    private static final List<String> INTERACTIONS = List.of(
            "{'event_type':'interaction.created','interaction':{'id':'i#','status':'in_progress'}}",
            "{'event_type':'step.start','index':#,'step':{'type':'model_output','content':[{'type':'text','text':'$'}]}}",
            "{'event_type':'step.delta','index':#,'delta':{'type':'text','text':'$'},'event_id':'$'}",
            "{'event_type':'step.delta','index':#,'delta':{'type':'arguments_delta','arguments':'$'}}",
            "{'event_type':'step.delta','delta':{'type':'thought_summary','content':{'text':'$'}}}",
            "{'event_type':'interaction.completed','interaction':{'status':'completed','usage':{'total_input_tokens':~}}}");
    private static final List<String> OLLAMA = List.of(
            "{'model':'m#','created_at':'$','message':{'role':'assistant','content':'$'},'done':false}",
            "{'model':'m','message':{'content':'','thinking':'$'},'done':false}",
            "{'message':{'content':'$','tool_calls':[{'function':{'name':'f','arguments':{'a':#}}}]},'done':false}",
            "{'model':'m','created_at':'$','response':'$','done':false^}",
            "{'model':'m','response':'$','done':true,'done_reason':'stop','prompt_eval_count':#,'eval_count':~}",
            "{'error':'$'}");
    private static final List<String> CONVERSE = List.of(
            "{'messageStart':{'role':'assistant','p':'$'}}",
            "{'contentBlockStart':{'contentBlockIndex':#,'start':{'toolUse':{'name':'f'}}}}",
            "{'contentBlockDelta':{'contentBlockIndex':#,'delta':{'text':'$'},'p':'$'}}",
            "{'contentBlockDelta':{'contentBlockIndex':#,'delta':{'toolUse':{'input':'$'}}}}",
            "{'contentBlockDelta':{'delta':{'reasoningContent':{'text':'$'}}}}",
            "{'messageStop':{'stopReason':'end_turn'}}",
            "{'metadata':{'usage':{'inputTokens':~,'outputTokens':#}}}");
    private static final List<String> PLAIN = List.of(
            "{'generation':'$','prompt_token_count':#,'generation_token_count':~,'stop_reason':null}",
            "{'outputs':[{'text':'$','stop_reason':null}]}",
            "{'outputText':'$','completionReason':'FINISH','amazon-bedrock-invocationMetrics':{'inputTokenCount':#}}");
    private static final List<String> COHERE = List.of(
            "{'type':'message-start','id':'c#','delta':{'message':{'content':[]}}}",
            "{'type':'content-delta','index':#,'delta':{'message':{'content':{'text':'$'}}}}",
            "{'type':'tool-plan-delta','delta':{'message':{'tool_plan':'$'}}}",
            "{'type':'tool-call-delta','index':#,'delta':{'message':{'tool_calls':{'function':{'arguments':'$'}}}}}",
            "{'type':'message-end','delta':{'finish_reason':'COMPLETE','usage':{'billed_units':{'input_tokens':~}}}}",
            "{'is_finished':false,'event_type':'text-generation','text':'$'}",
            "{'is_finished':true,'event_type':'stream-end','response':{'text':'$','meta':{'billed_units':{'input_tokens':~}}}}");
    private static final List<String> COMPLETIONS = List.of(
            "{'id':'c#','choices':[{'index':#,'text':'$','logprobs':null}],'usage':null}",
            "{'choices':[{'text':'$','logprobs':{'tokens':['t']},'finish_reason':'stop'}]}",
            "{'choices':[],'usage':{'prompt_tokens':~}}");
    private static final List<String> MEDIA = List.of(
            "{'type':'transcript.text.delta','delta':'$'}",
            "{'type':'transcript.text.done','text':'$','usage':{'seconds':#}}",
            "{'type':'image_generation.partial_image','b64_json':'$','partial_image_index':#}",
            "{'type':'image_generation.completed','b64_json':'$','usage':{'output_tokens':~}}",
            "{'type':'speech.audio.delta','audio':'$'}",
            "{'type':'speech.audio.done','usage':{'input_tokens':~}}");
    private static final List<String> WITHOUT_STREAMS = List.of(
            "{'id':'e#','model':'m','object':'list','embeddings':[[#]],'prompt_eval_count':~,'usage':{'total_tokens':~}}",
            "{'object':'list','usageMetadata':{'promptTokenCount':~},'predictions':[{'embeddings':{'statistics':{'token_count':#}}}]}",
            "{'object':'list','results':[{'text':'$'}],'meta':{'billed_units':{'input_tokens':~,'search_units':#}}}",
            "{'object':'list','usage_info':{'pages_processed':~},'document_annotation':'$','usageMetadata':{'totalTokenCount':#}}",
            "{'error':{'code':#,'message':'$'}}");

    private EventTemplates() {}

    static List<String> of(LlmApi api) {
        return switch (api) {
            case OPENAI_CHAT_COMPLETIONS -> CHAT;
            case OPENAI_RESPONSES -> RESPONSES;
            case ANTHROPIC_MESSAGES -> MESSAGES;
            case GEMINI_GENERATE_CONTENT -> GEMINI;
            case GEMINI_INTERACTIONS -> INTERACTIONS;
            case OLLAMA_CHAT, OLLAMA_GENERATE -> OLLAMA;
            case BEDROCK_CONVERSE -> CONVERSE;
            case BEDROCK_INVOKE ->
                Stream.of(MESSAGES, CONVERSE, CHAT, PLAIN).flatMap(List::stream).toList();
            case COHERE_CHAT -> Stream.concat(COHERE.stream(), CHAT.stream()).toList();
            case OPENAI_COMPLETIONS -> COMPLETIONS;
            case OPENAI_IMAGES, OPENAI_TRANSCRIPTIONS, OPENAI_TRANSLATIONS, OPENAI_SPEECH -> MEDIA;
            case OPENAI_EMBEDDINGS,
                    GEMINI_EMBEDDINGS,
                    OLLAMA_EMBEDDINGS,
                    COHERE_EMBED,
                    RERANK,
                    OPENAI_MODERATIONS,
                    OPENAI_DECISIONS,
                    GEMINI_CACHED_CONTENTS,
                    MISTRAL_OCR -> WITHOUT_STREAMS;
        };
    }
}
