declare module 'unix-crypt-td-js' {
  export default function crypt(password: readonly number[], salt: string): string;
}
