import { gatewayProgrammed } from '../../src/gateway/status/programmed.ts';

const addresses = [{ type: 'IPAddress', value: '192.0.2.1' }] as const;

test('a generation that an etcd restore has undone does not stand for the present one', () => {
  expect(gatewayProgrammed({ addresses, acknowledgedGeneration: 3 }, 2, []).status).toBe('False');
});

test('a stored lack of an address is not kept once there is one', () => {
  expect(gatewayProgrammed({}, 1, []).yieldsTo).toContain('AddressNotAssigned');
  expect(gatewayProgrammed({ addresses }, 1, []).yieldsTo).not.toContain('AddressNotAssigned');
});
