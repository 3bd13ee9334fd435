import { newAccessKeySecret } from '../features/access/secrets.js';
import { App } from '../server/app.js';
import { readConfig } from '../server/config.js';
import { createLogger } from '../server/log.js';

/** Logs go to standard error. Standard output has only what is meant for the person who starts it. */
export async function serve(): Promise<void> {
  const config = readConfig(process.env);
  const log = createLogger();
  // Heard from the start, and more than once: npm passes on the Ctrl-C that the terminal has sent already.
  const stopped = new Promise<string>((resolve) => process.on('SIGTERM', resolve).on('SIGINT', resolve));
  const app = await App.open({ config, log });
  try {
    const adminKey = config.adminKey ?? newAccessKeySecret();
    const isFirst = await app.issueFirstAdminKey(adminKey);
    const generated = isFirst && !config.adminKey;
    // Before listening, which can fail: there is no second chance to show it.
    if (generated)
      console.log(`Admin key (shown only at this first start):\n\n  export TOLLBOOK_ADMIN_KEY=${adminKey}\n`);
    if (config.adminKey && !(await app.services.authenticator.authenticate(`Bearer ${adminKey}`))) {
      log.warn(
        'TOLLBOOK_ADMIN_KEY is not a working key. It counts only at the first start; see: tollbook keys create',
      );
    }

    const url = await app.listen(config.host, config.port);
    app.startJobs();
    log.info({ url, database: config.databaseUrl ? 'server' : 'embedded' }, 'Listening');
    console.log(greeting(url, generated ? adminKey : '$TOLLBOOK_ADMIN_KEY'));
    log.info({ signal: await stopped }, 'Draining');
  } finally {
    await app.close();
  }
  log.info('Stopped');
}

const TRY_THIS = '{ precheck(input: {userId: \\"ada\\", amount: 1}) { allowed refusal { message } } }';

const greeting = (url: string, key: string): string => `Tollbook is listening on ${url}

  API        ${url}/graphql
  Admin API  ${url}/admin/graphql (open either in a browser for GraphiQL)

Try it:

  curl ${url}/graphql -H "Authorization: Bearer ${key}" \\
    -H 'Content-Type: application/json' -d '{"query": "${TRY_THIS}"}'
`;
