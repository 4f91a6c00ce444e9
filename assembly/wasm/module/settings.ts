// How the module at hand is to be compiled.
import { Setting } from "../../abi/tape";
import { Pass } from "../../generated/passes";
import { Column } from "../../store/column";

@unmanaged
class Request {
  settings: Setting;
  passes: Column<u32, Pass>;
  passCount: u32;
  /** The address of the builder's first tape. */
  tapes: usize;
}

export const request = changetype<Request>(memory.data(offsetof<Request>()));

export function wantsOrigins(): bool {
  return (request.settings & (Setting.Origins | Setting.Observed)) != 0;
}

export function isInPipeline(pass: Pass): bool {
  for (let at: u32 = 0; at < request.passCount; at++) if (request.passes[at] == pass) return true;
  return false;
}
