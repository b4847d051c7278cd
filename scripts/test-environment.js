// Jest gives each test file a context whose global object is a Proxy, so every use of `Map` or
// `Object` calls back into JavaScript. With an ordinary global object, tests compute twice as fast.
import vm from 'node:vm';
import { TestEnvironment } from 'jest-environment-node';

/** @public Jest loads it, as jest.config.js asks. */
export default class OrdinaryGlobals extends TestEnvironment {
  constructor(...args) {
    const { createContext } = vm;
    vm.createContext = () => createContext(vm.constants.DONT_CONTEXTIFY);
    super(...args);
    vm.createContext = createContext;
  }
}
