import { Client } from "@colyseus/sdk";
import { followMessages, opener } from "../clients/colyseus.js";

export const openTable = opener(Client, followMessages);
