package dev.dialtap.internal.protocol;

import dev.dialtap.api.LlmApi;
import java.util.List;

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
    private static final List<String> WITHOUT_STREAMS = List.of(
            "{'id':'e#','model':'m','object':'list','embeddings':[[#]],'prompt_eval_count':~,'usage':{'total_tokens':~}}",
            "{'object':'list','usageMetadata':{'promptTokenCount':~},'predictions':[{'embeddings':{'statistics':{'token_count':#}}}]}",
            "{'object':'list','results':[{'text':'$'}],'meta':{'billed_units':{'input_tokens':~,'search_units':#}}}",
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
            case OPENAI_EMBEDDINGS, GEMINI_EMBEDDINGS, OLLAMA_EMBEDDINGS -> WITHOUT_STREAMS;
        };
    }
}
