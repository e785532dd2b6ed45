//! The UDP socket under a QUIC endpoint.

use std::io::{self, IoSliceMut};
use std::net::{SocketAddr, UdpSocket};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use quinn::udp::{RecvMeta, Transmit, UdpSocketState};
use quinn::{
    AsyncUdpSocket, Endpoint, EndpointConfig, Runtime, ServerConfig, TokioRuntime, UdpPoller,
};
use socket2::SockRef;
use tokio::io::ReadBuf;

/// An endpoint on `socket`, which accepts connections if it has a `server` configuration.
pub fn endpoint(
    socket: UdpSocket,
    config: EndpointConfig,
    server: Option<ServerConfig>,
) -> io::Result<Endpoint> {
    socket.set_nonblocking(true)?;
    let socket = match UdpSocketState::new((&socket).into()) {
        Ok(_) => TokioRuntime.wrap_udp_socket(socket)?,
        Err(_) => Arc::new(PlainSocket(tokio::net::UdpSocket::from_std(socket)?)),
    };
    Endpoint::new_with_abstract_socket(config, server, socket, Arc::new(TokioRuntime))
}

/// A socket with none of the options that quinn's own insists on, for systems such as Wine that refuse
/// them. The game needs none: its packets are small, and it ignores congestion marks. A datagram that
/// can't be sent or received is one more that was lost.
#[derive(Debug)]
struct PlainSocket(tokio::net::UdpSocket);

impl AsyncUdpSocket for PlainSocket {
    fn create_io_poller(self: Arc<Self>) -> Pin<Box<dyn UdpPoller>> {
        Box::pin(AlwaysWritable)
    }

    fn try_send(&self, transmit: &Transmit) -> io::Result<()> {
        SockRef::from(&self.0).send_to(transmit.contents, &transmit.destination.into()).ok();
        Ok(())
    }

    fn poll_recv(
        &self,
        cx: &mut Context,
        buffers: &mut [IoSliceMut<'_>],
        meta: &mut [RecvMeta],
    ) -> Poll<io::Result<usize>> {
        let mut buffer = ReadBuf::new(&mut buffers[0]);
        let sender = ready!(self.0.poll_recv_from(cx, &mut buffer));
        let len = buffer.filled().len();
        let empty = RecvMeta::default();
        meta[0] = sender.map_or(empty, |addr| RecvMeta { addr, len, stride: len, ..empty });
        Poll::Ready(Ok(1))
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.0.local_addr()
    }
}

#[derive(Debug)]
struct AlwaysWritable;

impl UdpPoller for AlwaysWritable {
    fn poll_writable(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
