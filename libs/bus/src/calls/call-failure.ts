import { bytesOf, type Codec, nameOf } from '../wire/codec.ts';
import { keelson } from '../wire/generated/messages.js';
import { CallError } from './call-error.ts';

const { CallFailure, CallFailureCode } = keelson.v1;

const codes = {
  Refused: CallFailureCode.CALL_FAILURE_CODE_REFUSED,
  Invalid: CallFailureCode.CALL_FAILURE_CODE_INVALID,
};

export const failureCodec: Codec<CallError> = {
  type: 'keelson.v1.CallFailure',
  encode: ({ reason, message }) =>
    bytesOf(CallFailure, {
      ...((reason === 'Refused' || reason === 'Invalid') && { code: codes[reason] }),
      message,
    }),
  decode(bytes) {
    const { code, message } = CallFailure.decode(bytes);
    const refusal = nameOf<keyof typeof codes, typeof code>(codes, code);
    // Any other failure may have come after the service's write.
    return new CallError(refusal ?? 'ServiceUnavailable', message, { inDoubt: !refusal });
  },
};
