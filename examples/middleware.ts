// Billing a route in each kind of framework, with their own types.
import express from 'express';
import { Hono } from 'hono';
import { Tollbook, withBilling } from 'tollbook/sdk';
import { expressBilling } from 'tollbook/sdk/express';
import { honoBilling } from 'tollbook/sdk/hono';

const tollbook = new Tollbook({ url: process.env.TOLLBOOK_URL, token: process.env.TOLLBOOK_KEY });

/** Your own authentication has set `locals.userId`. */
export const expressApp = express().post(
  '/documents/:id/pdf',
  expressBilling(tollbook, { userId: (_, response) => response.locals.userId, amount: '0.5' }),
  (request, response) => response.send(request.params.id.toUpperCase()),
);

type SignedIn = { Variables: { userId: string } };

export const honoApp = new Hono<SignedIn>().post(
  '/documents/:id/pdf',
  honoBilling<SignedIn>(tollbook, { userId: (c) => c.get('userId'), amount: '0.5' }),
  (c) => c.text(c.req.param('id').toUpperCase()),
);

/** A Next.js route, behind a proxy that sets the header. It is charged by the pages that it made. */
export const POST = withBilling(
  tollbook,
  {
    userId: (request) => request.headers.get('x-verified-user'),
    amount: '1',
    cost: async (response) => ((await response.json()) as { pages: number }).pages,
  },
  async (_request: Request, { params }: { params: Promise<{ id: string }> }) =>
    Response.json({ ...(await params), pages: 3 }),
);
