import type { GraphQLSchema } from 'graphql';
import { builder, type Endpoint } from './builder.js';
import './scalars.js';
import './types/access-key.js';
import './types/admin-log.js';
import './types/entitlement-mutations.js';
import './types/membership.js';
import './types/organization.js';
import './types/package.js';
import './types/precheck.js';
import './types/refund.js';
import './types/settings.js';
import './types/subscriptions.js';
import './types/task-mutations.js';
import './types/user.js';
import './types/wallet-mutations.js';

export const buildSchema = (endpoint: Endpoint): GraphQLSchema => builder.toSchema({ subGraph: endpoint });
