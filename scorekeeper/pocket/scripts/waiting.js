// The page that stands in for another until Python runs. The worker then answers its address.
import * as pocket from "./pocket.js";

pocket.running.then(() => location.reload());
